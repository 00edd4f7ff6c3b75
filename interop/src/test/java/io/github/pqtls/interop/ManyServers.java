package io.github.pqtls.interop;

import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A server of each kind of TLS for each of the clients, every one with its own account of what it negotiated. */
final class ManyServers implements AutoCloseable {
    private static final List<String> HTTP_CLIENTS = List.of(
            "URL_CONNECTION",
            "JDK_HTTP_CLIENT",
            "OKHTTP",
            "APACHE_4",
            "APACHE_5",
            "NETTY_NIO_JDK",
            "NETTY_NIO_BORINGSSL",
            "NETTY_EPOLL_JDK",
            "NETTY_EPOLL_BORINGSSL",
            "NETTY_IO_URING",
            "GRPC",
            "SDK_1",
            "RELOCATED_SDK_2",
            "AZURE_TOKEN",
            "GOOGLE_TOKEN");

    private static final String NGINX = Nginx.PREAMBLE + """
                log_format seen '$server_port $ssl_protocol $ssl_curve';
                access_log seen.log seen;
                log_format version '$server_port $server_protocol';
                access_log version.log version;
                ssl_certificate certificate.pem;
                ssl_certificate_key key.pem;
                http2 on;
                %s
            }
            """;

    /** It passes for an answer of KMS, of a token service, and of gRPC. */
    private static final String ANSWERS = """
            location / { default_type application/json; return 200 '{"access_token":"t","token_type":"Bearer","expires_in":3600}'; }
            location /grpc/ { add_header content-type application/grpc; add_header grpc-status 5; return 204; }
            """;

    record Call(String client, ServerTls tls, int port) {
        String argument() {
            return client + "=" + port;
        }
    }

    final List<Call> calls = new ArrayList<>();

    private final Map<Integer, Supplier<List<String>>> accounts = new HashMap<>();
    private final Map<Integer, Integer> forgotten = new HashMap<>();
    private final Deque<Runnable> stops = new ArrayDeque<>();

    private final Path versions;

    ManyServers(Path folder, TestEndpoint trusted) throws Exception {
        versions = folder.resolve("nginx/version.log");
        try {
            Map<ServerTls, int[]> listeners = new HashMap<>();
            for (ServerTls tls : ServerTls.values()) {
                int inner = Peer.freePort();
                Database front = Database.inFrontOf(inner, folder, tls);
                add(front, "KAFKA", tls);
                listeners.put(tls, new int[] {inner, front.port()});
            }
            Jvm broker = startKafka(folder, trusted, listeners);
            startNginx(Files.createDirectory(folder.resolve("nginx")));
            for (ServerTls tls : ServerTls.values()) {
                add(Database.postgres(folder, tls), "POSTGRES", tls);
                add(Database.mysql(folder, tls), "MYSQL", tls);
                add(Database.redis(folder, tls), "JEDIS", tls);
                add(Database.redis(folder, tls), "LETTUCE", tls);
            }
            // It has no logging here, and listens before it serves. A client waits for the rest.
            broker.awaitPort(listeners.get(ServerTls.HYBRID)[0]);
        } catch (Throwable e) {
            close();
            throw e;
        }
    }

    /** The version and the group of each request or read that the server has had, as in "TLSv1.3 x25519". */
    List<String> seenAt(int port) {
        List<String> all = accounts.get(port).get();
        return all.subList(forgotten.getOrDefault(port, 0), all.size());
    }

    /** The HTTP version of the last request to a web server. */
    String lastHttpVersionAt(int port) {
        return Peer.read(versions)
                .lines()
                .filter(line -> line.startsWith(port + " "))
                .reduce("", (earlier, line) -> line.substring(line.indexOf(' ') + 1));
    }

    void forget() {
        accounts.forEach((port, account) -> forgotten.put(port, account.get().size()));
    }

    @Override
    public void close() {
        stops.forEach(Runnable::run);
    }

    private void add(Database database, String client, ServerTls tls) {
        stops.push(database::close);
        calls.add(new Call(client, tls, database.port()));
        accounts.put(database.port(), database::reads);
    }

    private void startNginx(Path folder) throws IOException {
        StringBuilder servers = new StringBuilder();
        for (ServerTls tls : ServerTls.values()) {
            for (String client : HTTP_CLIENTS) {
                servers.append(server(folder, client, tls));
            }
        }
        Pki.in(folder);
        Files.writeString(folder.resolve("nginx.conf"), NGINX.formatted(servers));
        Peer nginx = new Peer(folder, Peer.NGINX, "-p", folder.toString(), "-c", "nginx.conf", "-e", "stderr");
        stops.push(nginx::close);
        nginx.await("start", () -> Files.exists(folder.resolve("nginx.pid")));
    }

    private String server(Path folder, String client, ServerTls tls) throws IOException {
        int port = Peer.freePort();
        calls.add(new Call(client, tls, port));
        accounts.put(
                port,
                () -> Peer.read(folder.resolve("seen.log"))
                        .lines()
                        .filter(line -> line.startsWith(port + " "))
                        .map(line -> line.substring(line.indexOf(' ') + 1))
                        .toList());
        return "server { listen 127.0.0.1:" + port + " ssl; " + tls.nginxDirectives() + ANSWERS + " }\n";
    }

    /** Each listener has the port that it listens on, and that of the TLS in front of it, which it tells its clients. */
    private Jvm startKafka(Path folder, TestEndpoint trusted, Map<ServerTls, int[]> listeners) throws Exception {
        Files.writeString(folder.resolve("kafka.properties"), """
                process.roles=broker,controller
                node.id=1
                log.dirs=kafka
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@127.0.0.1:%1$d
                inter.broker.listener.name=OWN
                listeners=CONTROLLER://127.0.0.1:%1$d,OWN://127.0.0.1:%2$d,%3$s
                advertised.listeners=OWN://127.0.0.1:%2$d,%4$s
                listener.security.protocol.map=CONTROLLER:PLAINTEXT,OWN:PLAINTEXT,%5$s
                log.cleaner.enable=false
                """.formatted(
                        Peer.freePort(),
                        Peer.freePort(),
                        each(listeners, "%s://127.0.0.1:%d"),
                        each(listeners, "%s://localhost:%3$d"),
                        each(listeners, "%s:PLAINTEXT")));
        Files.createDirectory(folder.resolve("kafka"));
        // What Kafka's storage tool would write, which spares the start of a JVM.
        Files.writeString(
                folder.resolve("kafka/meta.properties"),
                "version=1\nnode.id=1\ncluster.id=MkU3OEVBNTcwNTJENDM2Qg\ndirectory.id=J8aAPcfLQt2bqs1JT_rMgQ\n");
        Jvm broker = new Jvm(folder, trusted, List.of("-cp", Clients.classPath(), "kafka.Kafka", "kafka.properties"));
        stops.push(broker::close);
        return broker;
    }

    private static String each(Map<ServerTls, int[]> listeners, String format) {
        return listeners.entrySet().stream()
                .map(listener -> format.formatted(listener.getKey(), listener.getValue()[0], listener.getValue()[1]))
                .collect(Collectors.joining(","));
    }
}
