package io.github.pqtls.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;
import software.amazon.awssdk.services.kms.KmsClient;

/** The SDK's CRT client trusts only the system's CAs, which s2n-tls lets a new process replace by a variable. */
@EnabledOnOs(OS.LINUX)
class CrtClientTest {
    @Test
    void theStockCrtClientNeedsNoRetryWithPostQuantumOnOrOff(@TempDir Path folder) throws Exception {
        try (TestEndpoint endpoint = TestEndpoint.start()) {
            Path log = folder.resolve("log");
            ProcessBuilder builder = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Caller.class.getName(),
                            endpoint.uri().toString())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile());
            builder.environment().put("SSL_CERT_FILE", endpoint.caFile().toString());
            Process caller = builder.start();
            try {
                assertThat(caller.waitFor(2, TimeUnit.MINUTES)).isTrue();
                assertThat(caller.exitValue()).as(Files.readString(log)).isZero();
            } finally {
                caller.destroyForcibly();
            }
            assertThat(endpoint.connections().get(0).group()).isEqualTo("X25519MLKEM768");
            // Older SDKs leave the hybrids in the offer even when told not to.
            ServerConnection off = endpoint.connections().get(1);
            assertThat(off.group())
                    .isEqualTo(off.offeredGroups().contains("X25519MLKEM768") ? "X25519MLKEM768" : "secp256r1");
            assertThat(endpoint.counts().requests()).isEqualTo(2);
            assertThat(endpoint.counts().helloRetries()).isZero();
        }
    }

    static final class Caller {
        private Caller() {}

        public static void main(String[] arguments) {
            for (boolean postQuantum : new boolean[] {true, false}) {
                try (KmsClient kms = Sdk.aimed(KmsClient.builder(), URI.create(arguments[0]))
                        .httpClientBuilder(AwsCrtHttpClient.builder().postQuantumTlsEnabled(postQuantum))
                        .build()) {
                    kms.generateRandom(r -> r.numberOfBytes(32));
                }
            }
        }
    }
}
