package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An application in a JVM of its own, whose only AWS is a test endpoint. */
final class Jvm implements AutoCloseable {
    static final String CLASS_PATH = System.getProperty("java.class.path");
    static final Path OWN = Path.of(System.getProperty("java.home"), "bin", "java");

    private final Process process;
    private final Path log;

    /** It trusts the endpoint through the JVM's trust store, as the SDK's own clients need. */
    Jvm(Path folder, TestEndpoint aws, List<String> arguments) throws Exception {
        this(OWN, folder, aws, arguments);
    }

    Jvm(Path java, Path folder, TestEndpoint aws, List<String> arguments) throws Exception {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry("ca", aws.ca().certificate());
        try (OutputStream out = Files.newOutputStream(folder.resolve("trust.p12"))) {
            trusted.store(out, "secret".toCharArray());
        }
        List<String> command = new ArrayList<>(List.of(
                java.toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djavax.net.ssl.trustStore=" + folder.resolve("trust.p12"),
                "-Djavax.net.ssl.trustStorePassword=secret"));
        command.addAll(arguments);
        log = Files.createTempFile(folder, "jvm", ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "AWS_ENDPOINT_URL", aws.uri().toString(),
                        "SPRING_CLOUD_AWS_ENDPOINT", aws.uri().toString(),
                        "AWS_REGION", "us-east-1",
                        "AWS_ACCESS_KEY_ID", "test",
                        "AWS_SECRET_ACCESS_KEY", "test",
                        "AWS_CONFIG_FILE", "none",
                        "AWS_EC2_METADATA_DISABLED", "true",
                        "SSL_CERT_FILE", aws.caFile().toString()));
        process = builder.start();
    }

    /** Runs {@code pqtls report} on the folder "evidence", and returns what it printed. */
    static String report(Path folder, TestEndpoint aws, int expectedExit, String... flags) throws Exception {
        List<String> arguments =
                new ArrayList<>(List.of("-cp", CLASS_PATH, "io.github.pqtls.cli.Main", "report", "evidence"));
        arguments.addAll(List.of(flags));
        return new Jvm(folder, aws, arguments).finish(expectedExit).replaceAll("\\s+", " ");
    }

    /** On it, a virtual thread that waits in a monitor still pins its carrier. */
    static Path jdk21() {
        return Peer.locate(System.getenv(), Peer.JAVA_21);
    }

    /** JDK 25.0.5, whose own TLS offers the hybrid. */
    static Path hybrid() {
        return Peer.locate(System.getenv(), Peer.HYBRID_JAVA);
    }

    String output() throws IOException {
        return Files.readString(log);
    }

    /** Waits for this to be printed, and returns its first group. */
    String await(String pattern) throws Exception {
        while (true) {
            boolean alive = process.isAlive();
            Matcher found = Pattern.compile(pattern).matcher(output());
            if (found.find()) {
                return found.group(1);
            }
            assertThat(alive).as(output()).isTrue();
            Thread.sleep(50);
        }
    }

    void awaitPort(int port) throws Exception {
        while (true) {
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
                return;
            } catch (ConnectException notYet) {
                assertThat(process.isAlive()).as(output()).isTrue();
                Thread.sleep(100);
            }
        }
    }

    void terminate() {
        process.destroy();
    }

    int exit() throws InterruptedException {
        return process.waitFor();
    }

    /** Lets it run to its end, and returns what it printed. */
    String finish(int expectedExit) throws Exception {
        try {
            int exit = exit();
            assertThat(exit).as(output()).isEqualTo(expectedExit);
            return output();
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
