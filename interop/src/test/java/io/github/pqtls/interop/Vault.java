package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A real Vault in dev mode, with TLS, the Transit key "orders" and an audit log. */
final class Vault implements AutoCloseable {
    static final String TOKEN = "test-token";

    final String address;
    final Path ca;
    private final Path folder;
    private final Peer peer;

    /** Vault's TLS is Go's, which has a switch for ML-KEM. */
    Vault(Path folder, boolean mlKem) throws IOException {
        this.folder = folder;
        ca = folder.resolve("vault-ca.pem");
        peer = new Peer(
                folder,
                Map.of("GODEBUG", "tlsmlkem=" + (mlKem ? 1 : 0)),
                Peer.VAULT,
                "server",
                "-dev-tls",
                "-dev-tls-cert-dir=.",
                "-dev-listen-address=127.0.0.1:0",
                "-dev-root-token-id=" + TOKEN,
                "-dev-no-store-token");
        // It prints only its cluster port, which is the next one up.
        address = "https://127.0.0.1:" + (peer.awaitPort("cluster address: \"127.0.0.1:(\\d+)\"") - 1);
        peer.await("start", () -> peer.output().contains("Root Token"));
        command("secrets", "enable", "transit");
        command("write", "-force", "transit/keys/orders");
        command("audit", "enable", "file", "file_path=" + folder.resolve("audit.log"));
    }

    private void command(String... args) throws IOException {
        try (Peer client = new Peer(
                folder,
                Map.of("VAULT_ADDR", address, "VAULT_TOKEN", TOKEN, "VAULT_CACERT", ca.toString()),
                Peer.VAULT,
                args)) {
            assertThat(client.awaitEnd()).containsAnyOf("Success!", "orders");
        }
    }

    /** The Transit requests that it received, by its own log. */
    List<String> transitRequests() throws IOException {
        Pattern path = Pattern.compile("\"path\":\"(transit/[^\"]+)\"");
        return Files.readAllLines(folder.resolve("audit.log")).stream()
                .filter(line -> line.endsWith("\"type\":\"request\"}"))
                .flatMap(line -> path.matcher(line).results().map(found -> found.group(1)))
                .toList();
    }

    @Override
    public void close() {
        peer.close();
    }
}
