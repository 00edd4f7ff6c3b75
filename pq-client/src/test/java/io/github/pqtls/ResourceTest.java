package io.github.pqtls;

import static io.github.pqtls.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.support.ChildJvm;
import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestHandler;
import java.io.File;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import software.amazon.awssdk.crt.CrtResource;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;
import software.amazon.awssdk.http.async.SimpleSubscriber;

/** Bounded memory and no leaks, each in a JVM of its own with a small heap. */
@Timeout(300)
class ResourceTest {
    private static final boolean LARGE = Boolean.getBoolean("tests.large");
    /** Even the quick size is more than the heap and direct memory together. */
    private static final long BODY_BYTES = LARGE ? 1L << 30 : 100L << 20;

    private static final int ROUNDS = LARGE ? 2000 : 60;
    private static final String[] SMALL = {"-Xmx64m", "-XX:MaxDirectMemorySize=32m", "-XX:+ExitOnOutOfMemoryError"};

    /** Sends a number of bytes and reads as many back, blocking and then asynchronously. */
    static final class Transfer {
        public static void main(String[] arguments) throws Exception {
            long size = Long.parseLong(arguments[3]);
            SdkHttpRequest request = SdkHttpRequest.builder()
                    .uri(URI.create(arguments[0]))
                    .method(SdkHttpMethod.PUT)
                    .putHeader("Content-Length", "" + size)
                    .build();
            TlsEngine engine = TlsEngine.valueOf(arguments[2]);
            try (PqHttpClient sync = PqHttpClient.builder()
                    .engine(engine)
                    .trustedCertificates(Path.of(arguments[1]))
                    .build()) {
                HttpExecuteResponse response = sync.prepareRequest(HttpExecuteRequest.builder()
                                .request(request)
                                .contentStreamProvider(Zeros::new)
                                .build())
                        .call();
                System.out.println(
                        "sync " + response.responseBody().orElseThrow().transferTo(OutputStream.nullOutputStream()));
            }
            try (PqAsyncHttpClient async = PqAsyncHttpClient.builder()
                    .engine(engine)
                    .trustedCertificates(Path.of(arguments[1]))
                    .build()) {
                AtomicLong received = new AtomicLong();
                async.execute(AsyncExecuteRequest.builder()
                                .request(request)
                                .requestContentPublisher(Driver.ofUnknownLength(subscriber ->
                                        subscriber.onSubscribe(new Subscription() {
                                            @Override
                                            public void request(long count) {
                                                LongStream.range(0, count)
                                                        .forEach(i -> subscriber.onNext(ByteBuffer.allocate(1 << 17)));
                                            }

                                            @Override
                                            public void cancel() {}
                                        })))
                                .responseHandler(new SdkAsyncHttpResponseHandler() {
                                    @Override
                                    public void onHeaders(SdkHttpResponse headers) {}

                                    @Override
                                    public void onStream(Publisher<ByteBuffer> body) {
                                        body.subscribe(
                                                new SimpleSubscriber(bytes -> received.addAndGet(bytes.remaining())));
                                    }

                                    @Override
                                    public void onError(Throwable failure) {}
                                })
                                .build())
                        .join();
                System.out.println("async " + received);
            }
        }
    }

    /** Builds, calls and closes, with some builds failing and some calls cut short, and compares two halves. */
    static final class Rounds {
        public static void main(String[] arguments) throws Exception {
            int rounds = Integer.parseInt(arguments[3]);
            long[] half = null;
            for (int round = 1; round <= rounds; round++) {
                round(URI.create(arguments[0]), Path.of(arguments[1]), TlsEngine.valueOf(arguments[2]), round);
                half = round == rounds / 2 ? usage() : half;
            }
            long[] end = usage();
            System.out.println(
                    "threads, descriptors, KiB resident: " + Arrays.toString(half) + " then " + Arrays.toString(end));
            assertThat(end[0]).as("threads").isLessThanOrEqualTo(half[0] + 4);
            assertThat(end[1]).as("descriptors").isLessThanOrEqualTo(half[1] + 4);
            assertThat(end[2]).as("resident KiB").isLessThan(half[2] + half[2] / 5);
        }

        private static void round(URI uri, Path ca, TlsEngine engine, int round) throws Exception {
            Flavor flavor = Flavor.valueOf(engine + (round % 2 == 0 ? "_SYNC" : "_ASYNC"));
            if (round % 10 == 0) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> new Driver(
                                        flavor,
                                        uri,
                                        o -> o.trustedCertificates(ca).maxConcurrency(0))
                                .close());
            }
            try (Driver driver = new Driver(flavor, uri, o -> o.trustedCertificates(ca))) {
                if (round % 7 == 0) {
                    var cutShort = driver.client.warmUp(uri, 4);
                    Thread.sleep(round % 5);
                    driver.close();
                    cutShort.handle((reply, failure) -> true).get();
                } else {
                    assertThat(driver.get("/").body()).hasSize(5);
                }
            }
        }

        private static long[] usage() throws Exception {
            eventually(() -> {
                List<String> left = new ArrayList<>();
                CrtResource.collectNativeResources(left::add);
                assertThat(left).isEmpty();
            });
            eventually(() -> assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("pqtls")));
            System.gc();
            Thread.sleep(500);
            String resident = Files.readAllLines(Path.of("/proc/self/status")).stream()
                    .filter(line -> line.startsWith("VmRSS"))
                    .findFirst()
                    .orElseThrow();
            return new long[] {
                new File("/proc/self/task").list().length,
                new File("/proc/self/fd").list().length,
                Long.parseLong(resident.replaceAll("\\D", ""))
            };
        }
    }

    private static final class Zeros extends InputStream {
        @Override
        public int read() {
            return 0;
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            return length;
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBodyLargerThanTheHeapStreamsEachWay(TlsEngine engine) throws Exception {
        TestHandler mirror = e -> {
            long received = e.body().transferTo(OutputStream.nullOutputStream());
            try (OutputStream out = e.respondStreaming(200, Map.of())) {
                byte[] block = new byte[1 << 16];
                for (long left = received; left > 0; left -= block.length) {
                    out.write(block);
                }
            }
        };
        try (TestEndpoint server = TestEndpoint.builder().handler(mirror).start()) {
            String output = new ChildJvm()
                    .flags(SMALL)
                    .flags("-XX:TieredStopAtLevel=4")
                    .run(Transfer.class, server.uri(), server.caFile(), engine, BODY_BYTES);

            assertThat(output.lines()).contains("sync " + BODY_BYTES, "async " + BODY_BYTES);
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 2L));
        }
    }

    @ParameterizedTest
    @EnumSource
    @EnabledIfSystemProperty(named = "tests.full", matches = "true")
    void clientsThatComeAndGoLeaveNothingBehind(TlsEngine engine) throws Exception {
        TestCa ca = TestCa.create();
        try (TestEndpoint server = TestEndpoint.builder()
                .ca(ca)
                .certificate(ca.issue(KeyType.EC_P256, "localhost"))
                .handler(e -> e.respond(200, Map.of(), new byte[5]))
                .start()) {
            String output = new ChildJvm()
                    .flags(SMALL)
                    .flags("-Xms64m", "-XX:+AlwaysPreTouch", "-Daws.crt.debugnative=true")
                    .run(Rounds.class, server.uri(), server.caFile(), engine, ROUNDS);
            System.out.println(engine + ": " + output);

            assertThat(output).doesNotContain("SEVERE", " failed.");
            assertThat(server.counts().requests()).isGreaterThan(ROUNDS * 85L / 100);
            eventually(() -> assertThat(server.counts().open()).isZero());
        }
    }
}
