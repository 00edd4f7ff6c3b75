package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.s3.model.ChecksumAlgorithm.CRC32;
import static software.amazon.awssdk.services.s3.model.ChecksumAlgorithm.SHA256;

import io.github.pqtls.TlsEngine;
import io.github.pqtls.interop.Nginx.Request;
import io.github.pqtls.interop.Sdk.Style;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The streaming contract, through the SDK's S3 clients to moto behind nginx. */
@ExtendWith(Moto.Shared.class)
class S3Test {
    private static final int MIB = 1 << 20;

    @TempDir
    Path folder;

    @AutoClose
    private Nginx nginx;

    @BeforeEach
    void start(Moto moto) throws IOException {
        nginx = moto.behindNginx(folder);
    }

    static Stream<Arguments> clients() {
        return Sdk.engines().stream()
                .flatMap(engine -> Stream.of(Style.values()).map(style -> Arguments.of(engine, style)));
    }

    /** moto stores a trailing checksum without checking it, so the test does. */
    @ParameterizedTest
    @MethodSource("clients")
    void aLargeObjectGoesUpWithATrailingChecksumAndComesBack(TlsEngine engine, Style style) throws Exception {
        byte[] content = random(5 * MIB + 17);
        String key = "a folder/größe+1.bin";
        try (Bucket bucket = Bucket.create(nginx, engine, style, true)) {
            bucket.put(key, content, SHA256);

            ResponseBytes<GetObjectResponse> whole = bucket.get(key, null);
            assertThat(Arrays.mismatch(whole.asByteArray(), content)).isEqualTo(-1);
            assertThat(whole.response().checksumSHA256())
                    .isEqualTo(Base64.getEncoder()
                            .encodeToString(MessageDigest.getInstance("SHA-256").digest(content)));
            assertThat(bucket.head(key).contentLength()).isEqualTo(content.length);
            assertThat(bucket.get(key, "bytes=1000-99999").asByteArray())
                    .isEqualTo(Arrays.copyOfRange(content, 1000, 100_000));
        }

        List<Request> seen = assertSeen("PUT 200", "PUT 200", "GET 200", "HEAD 200", "GET 206");
        assertThat(seen.get(1))
                .returns("100-continue", Request::expect)
                .returns("aws-chunked", Request::encoding)
                .returns("x-amz-checksum-sha256", Request::trailer);
        assertOneConnection(seen);
    }

    @ParameterizedTest
    @MethodSource("clients")
    void emptyAndMissingObjectsKeepTheConnection(TlsEngine engine, Style style) {
        try (Bucket bucket = Bucket.create(nginx, engine, style, true)) {
            bucket.put("empty", new byte[0], CRC32);

            assertThatThrownBy(() -> bucket.head("missing")).isInstanceOf(NoSuchKeyException.class);
            assertThatThrownBy(() -> bucket.get("missing", null)).isInstanceOf(NoSuchKeyException.class);
            assertThat(bucket.head("empty").contentLength()).isZero();
            ResponseBytes<GetObjectResponse> empty = bucket.get("empty", null);
            assertThat(empty.asByteArray()).isEmpty();
            assertThat(empty.response().checksumCRC32()).isEqualTo("AAAAAA==");
        }

        assertOneConnection(assertSeen("PUT 200", "PUT 200", "HEAD 404", "GET 404", "HEAD 200", "GET 200"));
    }

    @ParameterizedTest
    @MethodSource("clients")
    void anUploadRejectedInsteadOfContinuedGivesItsStatus(TlsEngine engine, Style style) {
        assertThat(rejectedUpload(engine, style, true).expect()).isEqualTo("100-continue");
    }

    @ParameterizedTest
    @MethodSource("clients")
    void anUploadRejectedOnItsWayGivesItsStatus(TlsEngine engine, Style style) {
        assertThat(rejectedUpload(engine, style, false).expect()).isEmpty();
    }

    private Request rejectedUpload(TlsEngine engine, Style style, boolean expectContinue) {
        try (Bucket bucket = Bucket.create(nginx, engine, style, expectContinue)) {
            assertThatThrownBy(() -> bucket.put("large", new byte[9 * MIB], CRC32))
                    .isInstanceOfSatisfying(
                            S3Exception.class, e -> assertThat(e.statusCode()).isEqualTo(413));

            byte[] small = random(1000);
            bucket.put("small", small, CRC32);
            assertThat(bucket.get("small", null).asByteArray()).isEqualTo(small);
        }
        return assertSeen("PUT 200", "PUT 413", "PUT 200", "GET 200").stream()
                .filter(request -> request.status() == 413)
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @MethodSource("io.github.pqtls.interop.Sdk#engines")
    void anObjectOverNginxsLimitGoesUpAndDownInParts(TlsEngine engine) {
        byte[] content = random(10 * MIB + 17);
        try (Bucket bucket = Bucket.async(
                nginx,
                engine,
                s3 -> s3.multipartEnabled(true).multipartConfiguration(c -> c.minimumPartSizeInBytes(5L * MIB)))) {
            bucket.put("parts", content, CRC32);

            assertThat(Arrays.mismatch(bucket.get("parts", null).asByteArray(), content))
                    .isEqualTo(-1);
        }

        List<Request> seen = assertSeen(
                "PUT 200", "POST 200", "PUT 200", "PUT 200", "PUT 200", "POST 200", "GET 206", "GET 206", "GET 206");
        assertThat(seen)
                .filteredOn(request ->
                        request.method().equals("PUT") && request.uri().contains("partNumber="))
                .extracting(Request::trailer)
                .hasSize(3)
                .containsOnly("x-amz-checksum-crc32");
    }

    /** In any order, since nginx logs a rejected upload only when its connection ends. */
    private List<Request> assertSeen(String... requests) {
        List<Request> seen = nginx.stopAfter(requests.length);
        assertThat(seen)
                .map(request -> request.method() + " " + request.status())
                .containsExactlyInAnyOrder(requests);
        assertThat(seen).extracting(Request::group).containsOnly("X25519MLKEM768");
        return seen;
    }

    private static void assertOneConnection(List<Request> seen) {
        assertThat(seen)
                .extracting(Request::connection)
                .containsOnly(seen.get(0).connection());
    }

    private static byte[] random(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }
}
