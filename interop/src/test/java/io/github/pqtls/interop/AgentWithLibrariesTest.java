package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.pqtls.PqEvidence;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.File;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.s3.S3AsyncClient;

/** The agent in an application that has our libraries, or the AWS CRT's own clients. */
class AgentWithLibrariesTest {
    @TempDir
    Path folder;

    @AutoClose
    final TestEndpoint server = TestEndpoint.start();

    static final class Application {
        public static void main(String[] steps) throws Exception {
            for (String step : steps) {
                try {
                    take(step);
                } catch (Exception e) {
                    System.out.println(step + " failed: " + e);
                }
            }
            System.out.println(PqEvidence.snapshot());
        }

        private static void take(String step) throws Exception {
            switch (step) {
                case "CRT", "BORINGSSL" ->
                    callTwice(PqHttpClient.builder()
                            .engine(TlsEngine.valueOf(step))
                            .build());
                case "apache" -> callTwice(Apache5HttpClient.create());
                case "stockCrt" -> callTwice(AwsCrtHttpClient.create());
                case "stockS3" ->
                    S3AsyncClient.crtCreate()
                            .putObject(put -> put.bucket("a.bucket").key("k"), AsyncRequestBody.fromString("secret"))
                            .join();
                case "context" ->
                    HttpClient.newBuilder()
                            .sslContext(PqSslContext.create().sslContext())
                            .build()
                            .send(
                                    HttpRequest.newBuilder(URI.create(System.getenv("AWS_ENDPOINT_URL")))
                                            .build(),
                                    HttpResponse.BodyHandlers.discarding());
                default -> inAnotherClassLoader();
            }
        }

        /** The connection stays open, for the socket table to show. */
        private static void callTwice(SdkHttpClient http) {
            KmsClient kms = KmsClient.builder().httpClient(http).build();
            kms.listKeys();
            kms.listKeys();
        }

        private static void inAnotherClassLoader() throws Exception {
            List<URL> jars = new ArrayList<>();
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                jars.add(Path.of(entry).toUri().toURL());
            }
            Method take = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())
                    .loadClass(Application.class.getName())
                    .getDeclaredMethod("take", String.class);
            take.setAccessible(true);
            take.invoke(null, "BORINGSSL");
        }
    }

    private String run(Path java, String classPath, String flags, String... steps) throws Exception {
        List<String> arguments =
                new ArrayList<>(List.of(Evidence.AGENT, Evidence.FILE, "-cp", classPath, Application.class.getName()));
        arguments.addAll(0, List.of(flags.split(" ")));
        arguments.addAll(List.of(steps));
        return new Jvm(java, folder, server, arguments).finish(0);
    }

    @Test
    void thereIsOneRunNothingIsCountedTwiceAndAnotherHttpClientIsJudgedByItsConnection() throws Exception {
        String output = run(
                Jvm.hybrid(), Jvm.CLASS_PATH, "-Dpqtls.guard=refuse", "CRT", "BORINGSSL", "apart", "context", "apache");

        assertThat(output).doesNotContain("failed").contains("POST_QUANTUM: requests 8 post-quantum, 0 classical");
        assertThat(server.counts().requestsByGroup())
                .containsOnlyKeys("X25519MLKEM768")
                .containsValue(9L);
        Evidence evidence = Evidence.in(folder, 0);
        assertThat(evidence.processes()).isOne();
        assertThat(evidence.headline()).startsWith("Every call was post-quantum.");
        // Our SDK clients count requests. The context and the agent count connections.
        assertThat(evidence.rows())
                .map(row -> row.count() + " "
                        + (row.engine() != null ? row.engine() : row.library().replaceFirst(",.*", "")))
                .containsExactlyInAnyOrder("2 CRT", "5 BORINGSSL", "1 org.apache.hc");
    }

    @Test
    void theStockCrtClientsAreNotCoveredAndUnderRefuseStoppedUnlessTheirHostMayBeClassical() throws Exception {
        String stopped = run(Jvm.OWN, Jvm.CLASS_PATH, "-Dpqtls.guard=refuse", "stockCrt", "stockS3");

        assertThat(stopped.lines().filter(line -> line.startsWith("stock")))
                .hasSize(2)
                .allMatch(line -> line.matches(".*refused a connection to localhost.*AWS CRT.*localhost=prefer.*"));
        assertThat(server.counts().accepted()).isZero();
        assertThat(Evidence.in(folder, 2).only(server.port()).summary()).isEqualTo("REFUSED 2");

        Files.move(folder.resolve("evidence"), folder.resolve("earlier"));
        assertThat(run(
                        Jvm.OWN,
                        Jvm.CLASS_PATH,
                        "-Dpqtls.guard=refuse -Dpqtls.hostPreferences=localhost=prefer",
                        "stockCrt"))
                .doesNotContain("failed");

        assertThat(server.counts().requests()).isEqualTo(2);
        assertThat(Evidence.in(folder, 1).rows())
                .map(row -> row.summary() + " " + row.cause())
                .containsExactly("UNCOVERED 2 CRT");
    }

    @Test
    void theReleasedLibrariesKeepWorkingAndTheirOwnEvidencePassesNothingWrongly() throws Exception {
        Path released = Path.of("../target/release-ce991ab/pq-client.jar").toAbsolutePath();
        assumeTrue(Files.exists(released), ".ci/check-release builds the released jars");
        String classPath = Stream.concat(
                        Stream.of(released.toString()),
                        Stream.of(Jvm.CLASS_PATH.split(File.pathSeparator))
                                .filter(entry -> !entry.matches(".*/pq-[a-z]+/target/.*")))
                .collect(Collectors.joining(File.pathSeparator));

        assertThat(run(Jvm.OWN, classPath, "-Dpqtls.guard=refuse", "CRT")).doesNotContain("failed");

        assertThat(server.counts().requestsByGroup()).containsOnlyKeys("X25519MLKEM768");
        Evidence evidence = Evidence.in(folder, 2);
        assertThat(evidence.headline()).startsWith("Cannot tell: 1 process ran without the agent");
        assertThat(evidence.rows()).map(Evidence.Row::kind).containsExactly("POST_QUANTUM", "POST_QUANTUM");
    }
}
