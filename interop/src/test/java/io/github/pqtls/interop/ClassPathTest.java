package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.PqEvidence;
import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.net.ssl.HttpsURLConnection;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.kms.KmsClient;

/** The application in interop/application, with the jars that Maven chose for it, beside other libraries and in other layouts. */
class ClassPathTest {
    private static final Path BUILT = Path.of("application/target").toAbsolutePath();
    private static final String MAIN = "application.Main";

    @AutoClose
    private final TestEndpoint aws = TestEndpoint.start();

    @TempDir
    Path folder;

    private static String libraries() throws IOException {
        return Files.readString(BUILT.resolve("class-path"));
    }

    private static String path(Object... entries) {
        return Stream.of(entries).map(String::valueOf).collect(Collectors.joining(File.pathSeparator));
    }

    private static String matching(String entries, String name) {
        return path(Stream.of(entries.split(File.pathSeparator))
                .filter(entry -> new File(entry).getName().matches(name))
                .toArray());
    }

    private String run(int expectedExit, String... arguments) throws Exception {
        return new Jvm(folder, aws, List.of(arguments)).finish(expectedExit);
    }

    private void assertHybrid(long requests) {
        assertThat(aws.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", requests));
    }

    @Test
    void withPqJsseNamedFirstNothingIsDroppedAndNoNettyIsBrought() throws Exception {
        assertThat(run(
                        0,
                        "-Dpqtls.guard=refuse",
                        "-cp",
                        path(BUILT.resolve("application.jar"), libraries()),
                        MAIN,
                        "sdk:CRT",
                        "sdk",
                        "context"))
                .contains(
                        "sdk served on CRT",
                        "sdk served on BORINGSSL",
                        "context served on BORINGSSL",
                        "POST_QUANTUM: requests 3");
        assertThat(matching(libraries(), "netty-.*")).isEmpty();
        assertHybrid(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"old-netty", "mismatched-netty"})
    void theApplicationsNettyAndItsSettingsDoNotMatter(String netty) throws Exception {
        assertThat(BUILT.resolve(netty)).isNotEmptyDirectory();
        String classPath = path(BUILT.resolve(netty) + "/*", BUILT.resolve("application.jar"), libraries());

        assertThat(run(0, "-Dio.netty.handler.ssl.noOpenSsl=true", "-cp", classPath, MAIN, "context", "sdk"))
                .contains("context served on BORINGSSL", "sdk served on BORINGSSL");
        assertHybrid(2);
    }

    @Test
    void anUberJarMayRelocateNettyAndTheSdk() throws Exception {
        assertThat(run(0, "-cp", path(BUILT.resolve("others-relocated.jar")), MAIN, "context", "sdk"))
                .contains("context served on BORINGSSL", "sdk served on BORINGSSL", "POST_QUANTUM: requests 2");
        assertHybrid(2);
    }

    @Test
    void anUberJarThatRelocatesUsTooIsToldWhatToDo() throws Exception {
        String jar = path(BUILT.resolve("all-relocated.jar"));

        assertThat(run(1, "-cp", jar, MAIN, "context:BORINGSSL"))
                .contains("relocated the package shaded.pqtls", "Leave that package out");
        assertThat(run(1, "-cp", jar, MAIN, "sdk"))
                .contains(
                        "Leave io.github.pqtls out of the relocations",
                        "write moved.io.github.pqtls.internal.guard.PqTlsGuard");
    }

    @Test
    void theModulePathNeedsNoFlag() throws Exception {
        String modules =
                path(BUILT.resolve("application.jar"), libraries(), matching(Jvm.CLASS_PATH, "bc(tls|prov|util)-.*"));

        assertThat(run(0, "-p", modules, "-m", "application/" + MAIN, "context", "sdk", "sdk:CRT", "sdk:BOUNCY_CASTLE"))
                .contains("context served on BORINGSSL", "sdk served on BORINGSSL", "POST_QUANTUM: requests 4")
                .doesNotContain("passed over");
        assertHybrid(4);
    }

    @Test
    void onePlatformsJarIsEnough() throws Exception {
        String all = matching(libraries(), "pq-boringssl-.*");
        String one = all.replace(
                ".jar", System.getProperty("os.arch").equals("aarch64") ? "-linux-aarch_64.jar" : "-linux-x86_64.jar");
        String application = path(BUILT.resolve("application.jar"), libraries());

        assertThat(Files.size(Path.of(one))).isLessThan(Files.size(Path.of(all)) / 4);
        assertThat(run(0, "-cp", application.replace(all, one), MAIN, "context"))
                .contains("served on BORINGSSL");
        assertThat(run(1, "-cp", application.replace(all, "none"), MAIN, "context:BORINGSSL"))
                .contains("io.github.pqtls:pq-boringssl for this platform");
        assertHybrid(1);
    }

    @ParameterizedTest
    @CsvSource({
        "pq-netty, netty-handler, LICENSE",
        "pq-boringssl, netty-tcnative-boringssl-static, LICENSE.boringssl.txt"
    })
    void aCopyKeepsItsLicenceAndVersionAndNothingThatSpeaksForNetty(String jar, String inside, String licence)
            throws Exception {
        try (ZipFile copy = new ZipFile(matching(libraries(), jar + "-.*"))) {
            assertThat(copy.stream().filter(file -> !file.isDirectory()).map(ZipEntry::getName))
                    .contains(
                            "META-INF/maven/io.netty/" + inside + "/pom.properties",
                            "META-INF/licenses/" + jar + "/" + licence)
                    .allMatch(
                            name -> name.matches(
                                    "shaded/pqtls/.*|META-INF/(MANIFEST.MF|maven/.*|licenses/.*|native/(lib)?shaded_pqtls_.*)"));
        }
    }

    /** Runs {@link InTheChild} in a loader of its own, below the one that holds pq-jsse. */
    static final class Layered {
        public static void main(String[] arguments) throws Exception {
            ClassLoader child = ClassLoader.getPlatformClassLoader();
            for (String layer : arguments) {
                List<URL> jars = new ArrayList<>();
                for (String entry : layer.split(File.pathSeparator, -1)) {
                    jars.add(Path.of(entry).toUri().toURL());
                }
                child = new URLClassLoader(jars.toArray(URL[]::new), child);
            }
            Thread.currentThread().setContextClassLoader(child);
            ((Callable<?>) child.loadClass(InTheChild.class.getName())
                            .getConstructor()
                            .newInstance())
                    .call();
        }
    }

    public static final class InTheChild implements Callable<Object> {
        @Override
        public Object call() throws IOException {
            HttpsURLConnection call = (HttpsURLConnection)
                    URI.create(System.getenv("AWS_ENDPOINT_URL")).toURL().openConnection();
            call.setSSLSocketFactory(PqSslContext.create().sslContext().getSocketFactory());
            call.getResponseCode();
            try (KmsClient kms = KmsClient.create()) {
                kms.generateRandom(request -> request.numberOfBytes(1));
            }
            System.out.println(PqEvidence.snapshot());
            return null;
        }
    }

    /** ContextTest checks that pq-jsse does not bring pq-aws. */
    @Test
    void pqJsseInAParentLoaderLeavesAnSdkInAChildAlone() throws Exception {
        String parent = matching(libraries(), "(pq-(jsse|client|netty|boringssl)|slf4j)-.*");
        String tests = matching(Jvm.CLASS_PATH, "test-classes");
        String child = path(tests, matching(libraries(), "(?!pq-|slf4j).*"));

        assertThat(run(0, "-cp", tests, Layered.class.getName(), parent, child))
                .as("the SDK's call was not seen")
                .contains("UNKNOWN: requests 1 post-quantum");

        assertThat(aws.counts().requests()).isEqualTo(2);
        assertThat(aws.connections().get(0).group()).isEqualTo("X25519MLKEM768");
    }
}
