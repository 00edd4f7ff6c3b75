package io.github.pqtls.samples.clouds;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestExchange;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.vault.authentication.TokenAuthentication;
import org.springframework.vault.client.VaultClient;
import org.springframework.vault.client.VaultEndpoint;
import org.springframework.vault.core.VaultTemplate;
import org.springframework.vault.core.VaultTransitOperations;

/**
 * Encrypts and decrypts with a key of Vault's Transit engine, through Spring Vault. A Spring Boot service needs none of
 * this code, because pq-spring-boot-starter sets up Spring Vault for it.
 *
 * <p>Dependencies, of which only {@code Target} needs the testkit:
 *
 * <pre>
 * io.github.pqtls:pq-jsse:0.3.0
 * io.github.pqtls:pq-testkit:0.3.0
 * org.springframework.vault:spring-vault-core:4.1.2
 * com.fasterxml.jackson.core:jackson-databind:2.18.7
 * </pre>
 */
public final class VaultTransit {
    public static void main(String[] args) throws IOException {
        try (Target target = new Target(args)) {
            PqSslContext tls = PqSslContext.builder()
                    .trustedCertificates(target.ca)
                    .handshakeListener(h -> System.out.println("Negotiated " + h.group() + " on " + h.tlsVersion()))
                    .build();
            JdkClientHttpRequestFactory http = new JdkClientHttpRequestFactory(HttpClient.newBuilder()
                    .sslContext(tls.sslContext())
                    .connectTimeout(Duration.ofSeconds(5))
                    // A standby node redirects to the active one. NORMAL never follows from https to http.
                    .followRedirects(HttpClient.Redirect.NORMAL)
                    .build());
            http.setReadTimeout(Duration.ofSeconds(15));
            VaultClient client = VaultClient.builder()
                    .endpoint(VaultEndpoint.from(target.endpoint))
                    .requestFactory(http)
                    .build();
            VaultTransitOperations transit =
                    new VaultTemplate(client, new TokenAuthentication(target.token)).opsForTransit();

            String secret = "Still secret tomorrow.";
            String ciphertext = transit.encrypt(target.key, secret);
            if (!secret.equals(transit.decrypt(target.key, ciphertext))) {
                throw new IllegalStateException("The text that was decrypted differs from the one that was encrypted.");
            }
            System.out.println("Encrypted a text and decrypted it, and it matches");
        }
    }

    /** Where the sample runs. Your own code needs none of this. */
    private static final class Target implements AutoCloseable {
        private static final String USAGE = "[--endpoint URL --key NAME --token-file FILE [--ca FILE]]";
        final URI endpoint;
        final String key;
        final String token;
        final @Nullable Path ca;
        private final Map<String, String> plaintexts = new ConcurrentHashMap<>();
        private @Nullable TestEndpoint standIn;

        Target(String[] args) throws IOException {
            Map<String, String> flags = new HashMap<>();
            for (int i = 0; i < args.length; i += 2) {
                boolean valid = args[i].matches("--(endpoint|key|token-file|ca)") && i + 1 < args.length;
                if (!valid || args[i + 1].startsWith("--") || flags.put(args[i], args[i + 1]) != null) {
                    throw new IllegalArgumentException(
                            "Unknown, incomplete or repeated: " + args[i] + ". Usage: " + USAGE);
                }
            }
            if (flags.isEmpty()) {
                key = "sample";
                token = "stand-in";
                standIn = TestEndpoint.builder().handler(this::serve).start();
                endpoint = standIn.uri();
                ca = standIn.caFile();
                System.out.println("Using a stand-in for Vault. For a real one: " + USAGE);
            } else {
                if (!flags.getOrDefault("--endpoint", "").startsWith("https://")
                        || !flags.containsKey("--key")
                        || !flags.containsKey("--token-file")) {
                    throw new IllegalArgumentException(
                            "Give an https:// endpoint, a key and a token file, or none of them. Usage: " + USAGE);
                }
                endpoint = URI.create(flags.get("--endpoint"));
                key = flags.get("--key");
                token = Files.readString(Path.of(flags.get("--token-file"))).strip();
                // A client's own complaint about a bad header would quote the token.
                if (!token.matches("[!-~]+")) {
                    throw new IllegalArgumentException("--token-file must hold the token and nothing else.");
                }
                ca = flags.containsKey("--ca") ? Path.of(flags.get("--ca")) : null;
            }
        }

        /** The stand-in encrypts nothing. It keeps each plaintext under a random name. */
        private void serve(TestExchange exchange) throws IOException {
            ObjectMapper json = new ObjectMapper();
            JsonNode request = json.readTree(exchange.body());
            int status = 200;
            Map<String, Object> answer;
            if (!exchange.headers("X-Vault-Token").equals(List.of(token))) {
                status = 403;
                answer = Map.of("errors", List.of("permission denied"));
            } else if (exchange.target().equals("/v1/transit/encrypt/" + key)) {
                String name = "vault:v1:" + UUID.randomUUID();
                plaintexts.put(name, request.path("plaintext").asText());
                answer = Map.of("data", Map.of("ciphertext", name));
            } else {
                answer = Map.of(
                        "data",
                        Map.of(
                                "plaintext",
                                plaintexts.getOrDefault(
                                        request.path("ciphertext").asText(), "")));
            }
            exchange.respond(status, Map.of("Content-Type", "application/json"), json.writeValueAsBytes(answer));
        }

        @Override
        public void close() {
            if (standIn != null) {
                System.out.println("The stand-in counted these requests: "
                        + standIn.counts().requestsByGroup());
                standIn.close();
            }
        }
    }
}
