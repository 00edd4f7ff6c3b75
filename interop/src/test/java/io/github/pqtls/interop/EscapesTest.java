package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.testkit.TestEndpoint;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.transfer.s3.S3TransferManager;

/** Each way in which an application goes round pq-tls is warned about, reported, and stopped by the guard. */
class EscapesTest {
    private static final String SYNC = "-Dsoftware.amazon.awssdk.http.service.impl=io.github.pqtls.PqSdkHttpService";
    private static final String ASYNC =
            "-Dsoftware.amazon.awssdk.http.async.service.impl=io.github.pqtls.PqSdkAsyncHttpService";

    @TempDir
    Path folder;

    enum Way {
        PREFERENCE_ALONE("Apache5", "PqSdkHttpService", "-Dpqtls.cipherPreference=require"),
        SYNC_PROPERTY_ALONE("NettyNio", "PqSdkAsyncHttpService", SYNC),
        NAMED_CLIENT("Apache5", "httpClientBuilder", SYNC + " " + ASYNC),
        TRANSFER_MANAGER("s3crt", "multipartEnabled(true)", SYNC + " " + ASYNC),
        /** The remedy for the one above. */
        TRANSFER_MANAGER_MENDED("", "", SYNC + " " + ASYNC);

        final String client;
        final String remedy;
        final String flags;

        Way(String client, String remedy, String flags) {
            this.client = client;
            this.remedy = remedy;
            this.flags = flags;
        }
    }

    static final class Application {
        public static void main(String[] arguments) {
            switch (Way.valueOf(arguments[0])) {
                case PREFERENCE_ALONE -> KmsClient.create().listKeys();
                case SYNC_PROPERTY_ALONE -> KmsAsyncClient.create().listKeys().join();
                case NAMED_CLIENT ->
                    KmsClient.builder()
                            .httpClient(Apache5HttpClient.create())
                            .build()
                            .listKeys();
                case TRANSFER_MANAGER -> upload(S3TransferManager.create());
                case TRANSFER_MANAGER_MENDED ->
                    upload(S3TransferManager.builder()
                            .s3Client(S3AsyncClient.builder()
                                    .multipartEnabled(true)
                                    .build())
                            .build());
            }
            System.exit(0);
        }

        /** A bucket with a dot in its name goes into the path, so the host stays localhost. */
        private static void upload(S3TransferManager transfers) {
            try (transfers) {
                transfers
                        .upload(r -> r.putObjectRequest(
                                        put -> put.bucket("a.bucket").key("k"))
                                .requestBody(AsyncRequestBody.fromString("secret")))
                        .completionFuture()
                        .join();
            }
        }
    }

    private static TestEndpoint server() {
        return TestEndpoint.builder()
                .handler(exchange -> {
                    if (exchange.method().equals("PUT")) {
                        exchange.body().readAllBytes();
                        exchange.respond(200, Map.of(), new byte[0]);
                    } else {
                        exchange.serveAws();
                    }
                })
                .start();
    }

    private String run(TestEndpoint server, Way way, String flag, int expectedExit) throws Exception {
        List<String> arguments = new ArrayList<>(List.of(way.flags.split(" ")));
        arguments.addAll(List.of(
                flag,
                "-Dpqtls.evidenceFile=evidence/e.json",
                "-cp",
                Jvm.CLASS_PATH,
                Application.class.getName(),
                way.name()));
        return new Jvm(folder, server, arguments).finish(expectedExit);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "TRANSFER_MANAGER_MENDED")
    void anEscapeIsWarnedAboutReportedAndStopped(Way way) throws Exception {
        try (TestEndpoint server = server()) {
            assertThat(run(server, way, "-Dpqtls.guard=", 0))
                    .contains("is not enforced", "HTTP client " + way.client, way.remedy);
            assertThat(server.counts().requests()).isEqualTo(1);

            server.reset();
            assertThat(run(server, way, "-Dpqtls.guard=refuse", 1)).contains("PqPolicyException: The guard refused");
            assertThat(server.counts().accepted()).isZero();

            // Both runs had the same path, and the second kept the first one's file.
            assertThat(Jvm.report(folder, server, 1))
                    .contains("Not covered: 1.", "Stopped by the guard: 1.", way.client, way.remedy, "2 processes");
        }
    }

    @Test
    void theRemedyForTheTransferManagerWorks() throws Exception {
        try (TestEndpoint server = server()) {
            run(server, Way.TRANSFER_MANAGER_MENDED, "-Dpqtls.guard=refuse", 0);

            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 1L));
            assertThat(Jvm.report(folder, server, 0)).contains("S3", "The watched calls were post-quantum.");
        }
    }
}
