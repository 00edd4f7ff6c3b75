package io.github.pqtls.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.pqtls.testkit.ServerConnection;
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
import org.jspecify.annotations.Nullable;

/** The demo's last parts: the agent finds a classical client in a program that knows nothing of pq-tls, and upgrades it. */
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

    /** Returns whether the agent saw what the server did, and the upgrade made the call post-quantum. */
    static boolean show(PrintWriter out, InputStream agent) throws IOException, GeneralSecurityException {
        Path folder = Files.createTempDirectory("pqtls-demo");
        try (TestEndpoint server = TestEndpoint.start()) {
            Files.copy(agent, folder.resolve("pq-agent.jar"));
            out.println("3. An unchanged program with -javaagent:pq-agent.jar, against a post-quantum server at "
                    + server.uri());
            String watched = call(out, folder, server, "");
            if ("CLASSICAL".equals(watched)) {
                out.println("   `pqtls report` would name it as an offender, and -Dpqtls.guard=refuse would stop it.");
            } else if (watched != null) {
                out.println("   This JDK's TLS is post-quantum by itself, so the upgrade will leave it in place.");
            }
            out.println();
            out.println("4. The same program with -javaagent:pq-agent.jar=upgrade");
            return "POST_QUANTUM".equals(call(out, folder, server, "=upgrade")) && watched != null;
        } finally {
            for (String file : FILES) {
                Files.deleteIfExists(folder.resolve(file));
            }
            Files.delete(folder);
        }
    }

    /** Returns the kind of connection that the agent saw, or null unless the server saw the same. */
    private static @Nullable String call(PrintWriter out, Path folder, TestEndpoint server, String argument)
            throws IOException, GeneralSecurityException {
        server.reset();
        Path evidence = folder.resolve("evidence.json");
        Files.deleteIfExists(evidence);
        String output = run(folder, server, argument);
        if (!Files.exists(evidence) || server.counts().requests() != 1) {
            out.println("   The program failed: " + output);
            return null;
        }
        JsonObject seen = JsonParser.parseString(Files.readString(evidence))
                .getAsJsonObject()
                .getAsJsonArray("connections")
                .get(0)
                .getAsJsonObject();
        ServerConnection served = server.connections().stream()
                .filter(each -> each.requests() > 0)
                .findFirst()
                .orElseThrow();
        out.printf(
                "   Agent saw:   %s, %s, to %s, opened by %s%n",
                text(seen, "tlsVersion"),
                text(seen, "group"),
                text(seen, "endpoint"),
                text(seen, "library").replaceFirst(",.*", ""));
        out.printf("   Server saw:  %s, %s; 1 request%n", served.tlsVersion().replace("v", " "), served.group());
        return text(seen, "group").equals(served.group()) ? text(seen, "kind") : null;
    }

    private static String run(Path folder, TestEndpoint server, String argument)
            throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry("ca", server.ca().certificate());
        try (OutputStream store = Files.newOutputStream(folder.resolve("trust.p12"))) {
            trusted.store(store, "demo".toCharArray());
        }
        ProcessBuilder program = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-javaagent:" + folder.resolve("pq-agent.jar") + argument,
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
