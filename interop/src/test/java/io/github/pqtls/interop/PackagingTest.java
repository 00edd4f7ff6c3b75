package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.PqEvidence;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.tuning.PqTuning;
import java.io.File;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.kms.KmsClient;

/** Our jars in mixed versions. */
class PackagingTest {
    @AutoClose
    private final TestEndpoint aws = TestEndpoint.start();

    @TempDir
    Path folder;

    /** Uses the part of the library that its argument names. */
    static final class App {
        public static void main(String[] arguments) {
            if (arguments[0].equals("context")) {
                System.out.println(PqSslContext.create().sslContext().getProtocol());
                return;
            }
            PqTuning tuner = arguments[0].equals("tuner") ? PqTuning.auto() : null;
            try (KmsClient kms = KmsClient.builder()
                    .httpClientBuilder(PqHttpClient.builder().tuner(tuner))
                    .build()) {
                kms.generateRandom(r -> r.numberOfBytes(1));
            }
            System.out.println("served on "
                    + PqEvidence.snapshot().endpoints().get(0).traffic().get(0).engine());
        }
    }

    private static String entries(String pattern) {
        return Stream.of(Jvm.CLASS_PATH.split(File.pathSeparator))
                .filter(entry -> entry.replace(File.separatorChar, '/').matches(pattern))
                .collect(Collectors.joining(File.pathSeparator));
    }

    private String run(int expectedExit, String... arguments) throws Exception {
        return new Jvm(folder, aws, List.of(arguments)).finish(expectedExit);
    }

    @ParameterizedTest
    @CsvSource({"pq-tuning, client", "pq-tuning, tuner", "pq-jsse, context", "pq-netty, context", "pq-boringssl, client"
    })
    void aJarOfAnotherVersionFailsBeforeAnyConnection(String artifact, String use) throws Exception {
        Path other = folder.resolve("other");
        Path metadata = Files.createDirectories(other.resolve("META-INF/maven/io.github.pqtls/" + artifact));
        Files.writeString(metadata.resolve("pom.properties"), "version=9.9.9");

        assertThat(run(1, "-cp", other + File.pathSeparator + Jvm.CLASS_PATH, App.class.getName(), use))
                .contains("must all have the same version", artifact + " is 9.9.9", "pq-bom");
        assertThat(aws.counts().accepted()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"pq-tuning, tuner", "pq-jsse, context"})
    void aClientFromBeforeTheCheckIsNamedToo(String artifact, String use) throws Exception {
        String client = entries(".*/pq-client-[^/]*[.]jar");
        Path old = Files.copy(Path.of(client), folder.resolve("old.jar"));
        try (FileSystem jar = FileSystems.newFileSystem(old)) {
            Files.delete(jar.getPath("io/github/pqtls/internal/OurJars.class"));
        }

        assertThat(run(1, "-cp", Jvm.CLASS_PATH.replace(client, old.toString()), App.class.getName(), use))
                .contains("pq-client is missing or older than " + artifact, "pq-bom");
    }
}
