package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.PqAsyncHttpClient;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestHandler;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.async.BlockingInputStreamAsyncRequestBody;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;

/** The sources of uploads, behind the wrappers and the retries of the SDK's own S3 clients. */
class UploadSourceTest {
    @ParameterizedTest
    @MethodSource("io.github.pqtls.interop.Sdk#engines")
    @EnabledOnOs(OS.LINUX)
    void aThousandUploadsLeaveTheirFileClosed(TlsEngine engine, @TempDir Path folder) throws Exception {
        Path file = Files.write(folder.resolve("body"), new byte[100]).toRealPath();
        TestHandler accepts = e -> {
            e.body().readAllBytes();
            e.respond(200, Map.of(), new byte[0]);
        };
        // Kept, so that the garbage collector closes nothing.
        List<RequestBody> bodies = new ArrayList<>();
        try (TestEndpoint server = TestEndpoint.builder().handler(accepts).start();
                S3Client s3 = Sdk.at(server.uri(), S3Client.builder())
                        .forcePathStyle(true)
                        .httpClientBuilder(PqHttpClient.builder().engine(engine).trustedCertificates(server.caFile()))
                        .build()) {
            for (int i = 0; i < 1000; i++) {
                bodies.add(RequestBody.fromFile(file));
                s3.putObject(r -> r.bucket("bucket").key("key"), bodies.get(i));
            }

            try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
                assertThat(descriptors
                                .filter(descriptor -> leadsTo(descriptor, file))
                                .count())
                        .isZero();
            }
            assertThat(server.counts().requests()).isEqualTo(bodies.size());
        }
    }

    @ParameterizedTest
    @MethodSource("io.github.pqtls.interop.Sdk#engines")
    void aWriterIsReleasedWhenTheConnectionIsRefusedAndTheCallSaysWhy(TlsEngine engine) {
        TestEndpoint classical = TestEndpoint.builder().groups("secp256r1").start();
        try (classical;
                S3AsyncClient s3 = Sdk.at(classical.uri(), S3AsyncClient.builder())
                        .forcePathStyle(true)
                        .overrideConfiguration(c -> c.retryStrategy(AwsRetryStrategy.standardRetryStrategy()))
                        .httpClientBuilder(
                                PqAsyncHttpClient.builder().engine(engine).trustedCertificates(classical.caFile()))
                        .build()) {
            for (String why : List.of("The preference accepts", "Cannot connect")) {
                BlockingInputStreamAsyncRequestBody body = AsyncRequestBody.forBlockingInputStream(4L);
                var call = s3.putObject(r -> r.bucket("bucket").key("key"), body);

                assertThatThrownBy(() -> body.writeInputStream(new ByteArrayInputStream(new byte[4])))
                        .isInstanceOf(CancellationException.class);
                assertThatThrownBy(call::join).hasMessageContaining(why);
                classical.close();
            }
        }
    }

    private static boolean leadsTo(Path descriptor, Path file) {
        try {
            return Files.readSymbolicLink(descriptor).equals(file);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
