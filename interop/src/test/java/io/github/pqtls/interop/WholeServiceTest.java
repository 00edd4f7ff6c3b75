package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.PqEvidence;
import io.github.pqtls.jsse.PqSslContext;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the report says of a service most of whose clients know nothing of pq-tls. */
class WholeServiceTest {
    @TempDir
    Path folder;

    @Test
    void theHeadlineClaimsOnlyTheClientThatWasWatched() throws Exception {
        try (WholeService service = new WholeService(folder)) {
            assertThat(service.run())
                    .contains(
                            "SDK 2 got []",
                            "SDK 1 got []",
                            "PostgreSQL got 42",
                            "Redis got 1",
                            "RestClient got {}",
                            "WebClient got {}");

            assertThat(service.groupsSeenByServers())
                    .isEqualTo(Map.of(
                            "SDK 2", List.of("X25519MLKEM768"),
                            "SDK 1", List.of("X25519"),
                            "PostgreSQL", List.of("x25519"),
                            "Redis", List.of("x25519"),
                            "RestClient", List.of("X25519"),
                            "WebClient", List.of("X25519")));
            assertThat(Jvm.report(folder, service.sdk2, 0))
                    .contains(
                            "Post-quantum: 1.",
                            "The watched calls were post-quantum. Watched: calls of the AWS SDK for Java 2, and TLS"
                                    + " connections made through pq-tls. Not watched: other libraries (such as SDK 1, database drivers"
                                    + " and other HTTP clients), a relocated SDK, an SDK in another class loader")
                    .doesNotContainIgnoringCase("every");
            String database = "localhost:" + service.postgres.port();
            assertThat(Jvm.report(folder, service.sdk2, 2, "--whole-process", "--expect", database))
                    .contains("Cannot tell: no traffic was seen to " + database, "1 process ran without the agent");
        }
    }

    /** This also shows that the server's account can say something other than X25519. */
    @Test
    void aDatabaseOnOurContextIsNamedByHostAndPort() throws Exception {
        try (Database redis = Database.redis(folder);
                Socket socket = PqSslContext.builder()
                        .cipherPreference(CipherPreference.requirePostQuantum())
                        .trustedCertificates(Pki.in(folder).ca())
                        .build()
                        .sslContext()
                        .getSocketFactory()
                        .createSocket("localhost", redis.port())) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write("PING\r\n".getBytes(StandardCharsets.US_ASCII));

            assertThat(socket.getInputStream().readNBytes(5)).asString().isEqualTo("+PONG");
            assertThat(redis.groupsThatCarriedData()).containsExactly("X25519MLKEM768");
            assertThat(PqEvidence.snapshot().endpoints())
                    .map(PqEvidence.Endpoint::endpoint)
                    .contains("localhost:" + redis.port());
        }
    }
}
