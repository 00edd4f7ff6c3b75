package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.TestEndpoint;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.kms.KmsClient;

class KillTest {
    @TempDir
    Path folder;

    static final class Application {
        public static void main(String[] arguments) throws Exception {
            KmsClient.create().listKeys();
            Path file = Path.of("evidence/e.json");
            while (!Files.exists(file) || !Files.readString(file).contains("\"POST_QUANTUM\"")) {
                Thread.sleep(20);
            }
            KmsClient.builder()
                    .endpointOverride(URI.create(arguments[0]))
                    .build()
                    .listKeys();
        }
    }

    @Test
    void aProcessThatIsKilledAsItsFirstClassicalRequestArrivesHasWrittenItDown() throws Exception {
        CompletableFuture<Jvm> started = new CompletableFuture<>();
        try (TestEndpoint hybrid = TestEndpoint.start();
                TestEndpoint classical = TestEndpoint.builder()
                        .ca(hybrid.ca())
                        .groups("x25519")
                        .handler(exchange -> started.join().close())
                        .start();
                Jvm application = new Jvm(
                        folder,
                        hybrid,
                        List.of(
                                "-Dsoftware.amazon.awssdk.http.service.impl=io.github.pqtls.PqSdkHttpService",
                                "-Dpqtls.cipherPreference=prefer",
                                "-Dpqtls.evidenceFile=evidence/e.json",
                                "-cp",
                                Jvm.CLASS_PATH,
                                Application.class.getName(),
                                classical.uri().toString()))) {
            started.complete(application);

            assertThat(application.exit()).as(application.output()).isEqualTo(128 + 9);
            assertThat(Jvm.report(folder, hybrid, 1)).contains("Classical: 1.", "had been killed");
        }
    }
}
