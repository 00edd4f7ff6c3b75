package io.github.pqtls.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;

/** The demo's third part: the agent finds a classical client in a program that knows nothing of pq-tls. */
final class AgentDemo {
    private static final List<String> FILES = List.of("pq-agent.jar", "trust.p12", "evidence.json");

    /** That program. */
    static final class Service {
        private Service() {}

        public static void main(String[] arguments) throws IOException {
            var unused = ((HttpURLConnection) URI.create(arguments[0]).toURL().openConnection(Proxy.NO_PROXY))
                    .getResponseCode();
        }
    }

    private AgentDemo() {}

    /** Returns whether the agent saw what the server did. */
    static boolean show(PrintWriter out, InputStream agent) throws IOException, GeneralSecurityException {
        Path folder = Files.createTempDirectory("pqtls-demo");
        try (TestEndpoint server = TestEndpoint.builder().groups("x25519").start()) {
            out.println("3. An unchanged program with -javaagent:pq-agent.jar, against a classical server at "
                    + server.uri());
            Files.copy(agent, folder.resolve("pq-agent.jar"));
            String output = run(folder, server);
            Path evidence = folder.resolve("evidence.json");
            if (!Files.exists(evidence) || server.counts().requests() != 1) {
                out.println("   The program failed: " + output);
                return false;
            }
            JsonObject seen = JsonParser.parseString(Files.readString(evidence))
                    .getAsJsonObject()
                    .getAsJsonArray("connections")
                    .get(0)
                    .getAsJsonObject();
            String group = server.connections().get(0).group();
            out.printf(
                    "   Agent saw:   %s, %s, to %s, opened by %s%n",
                    text(seen, "tlsVersion"),
                    text(seen, "group"),
                    text(seen, "endpoint"),
                    text(seen, "library").replaceFirst(",.*", ""));
            out.printf(
                    "   Server saw:  %s, %s; 1 request%n",
                    server.connections().get(0).tlsVersion().replace("v", " "), group);
            out.println("   `pqtls report` would name it as an offender, and -Dpqtls.guard=refuse would stop it.");
            return text(seen, "kind").equals("CLASSICAL") && text(seen, "group").equals(group);
        } finally {
            for (String file : FILES) {
                Files.deleteIfExists(folder.resolve(file));
            }
            Files.delete(folder);
        }
    }

    private static String run(Path folder, TestEndpoint server) throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry("ca", server.ca().certificate());
        try (OutputStream store = Files.newOutputStream(folder.resolve("trust.p12"))) {
            trusted.store(store, "demo".toCharArray());
        }
        ProcessBuilder program = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-javaagent:" + folder.resolve("pq-agent.jar"),
                        "-Dpqtls.evidenceFile=" + folder.resolve("evidence.json"),
                        "-Djavax.net.ssl.trustStore=" + folder.resolve("trust.p12"),
                        "-Djavax.net.ssl.trustStorePassword=demo",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Service.class.getName(),
                        server.uri().toString())
                .redirectErrorStream(true);
        // The settings of this machine change nothing.
        program.environment().keySet().removeIf(name -> name.startsWith("PQTLS_") || name.matches(".*JAVA.*_OPTIONS"));
        Process process = program.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.onExit().join();
        return output;
    }

    private static String text(JsonObject row, String field) {
        return row.get(field).getAsString();
    }
}
