package io.github.pqtls.interop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A database server of its own for one test, which speaks only TLS and tells which groups carried its clients' data. */
record Database(Peer peer, int port) implements AutoCloseable {
    static Database postgres(Path parent, ServerTls tls) throws IOException {
        Path folder = Files.createTempDirectory(parent, "postgres");
        Pki pki = Pki.in(folder);
        Files.setPosixFilePermissions(pki.key(), PosixFilePermissions.fromString("rw-------"));
        Peer.run(folder, Peer.INITDB, "--no-sync", "--auth=trust", "--username=service", "data");
        Files.writeString(folder.resolve("data/pg_hba.conf"), "hostssl all all 127.0.0.1/32 trust\n");
        int port = Peer.freePort();
        Files.writeString(folder.resolve("data/postgresql.conf"), """
                listen_addresses = '127.0.0.1'
                port = %d
                unix_socket_directories = ''
                fsync = off
                ssl = on
                ssl_cert_file = '%s'
                ssl_key_file = '%s'
                """.formatted(port, pki.certificate(), pki.key()));
        return ready(new Peer(folder, account(tls), Peer.POSTGRES, "-D", "data"), port);
    }

    static Database mysql(Path parent, ServerTls tls) throws IOException {
        Path folder = Files.createTempDirectory(parent, "mysql");
        Pki pki = Pki.in(folder);
        String both = "--no-defaults --user=" + System.getProperty("user.name") + " --datadir=" + folder.resolve("data")
                + " --skip-innodb-doublewrite --skip-log-bin --innodb-flush-method=nosync --performance-schema=off ";
        Peer.run(folder, Peer.MYSQL, (both + "--initialize-insecure").split(" "));
        int port = Peer.freePort();
        String serving =
                "--bind-address=127.0.0.1 --port=" + port + " --socket= --mysqlx=off --require-secure-transport"
                        + " --ssl-cert=" + pki.certificate() + " --ssl-key=" + pki.key();
        return ready(new Peer(folder, account(tls), Peer.MYSQL, (both + serving).split(" ")), port);
    }

    static Database redis(Path parent, ServerTls tls) throws IOException {
        Path folder = Files.createTempDirectory(parent, "redis");
        Pki.in(folder);
        int port = Peer.freePort();
        String arguments = "--bind 127.0.0.1 --port 0 --tls-port " + port
                + " --tls-cert-file certificate.pem --tls-key-file key.pem --tls-auth-clients no";
        return ready(new Peer(folder, account(tls), Peer.REDIS, arguments.split(" ")), port);
    }

    /** For a server on the JDK's TLS, such as Kafka, which could not tell its group. */
    static Database inFrontOf(int plainPort, Path parent, ServerTls tls) throws IOException {
        Path folder = Files.createTempDirectory(parent, "socat");
        Pki.in(folder);
        int port = Peer.freePort();
        String listen =
                "OPENSSL-LISTEN:" + port + ",bind=127.0.0.1,fork,reuseaddr,cert=certificate.pem,key=key.pem,verify=0";
        return ready(
                new Peer(folder, account(tls), Peer.SOCAT, "-d", "-d", listen, "TCP:127.0.0.1:" + plainPort), port);
    }

    private static Map<String, String> account(ServerTls tls) {
        Map<String, String> variables = new HashMap<>(Map.of("TLS_GROUPS", tls.groups));
        variables.put(
                "LD_PRELOAD", Peer.locate(System.getenv(), Peer.TLS_ACCOUNT).toString());
        if (tls == ServerTls.TLS_1_2) {
            variables.put("TLS_1_2_ONLY", "1");
        }
        return variables;
    }

    private static Database ready(Peer peer, int port) {
        peer.await("start", () -> peer.output().matches("(?s).*(eady (to accept|for) connections|N listening on).*"));
        return new Database(peer, port);
    }

    List<String> groupsThatCarriedData() {
        return reads().stream()
                .map(read -> read.replaceFirst(".* ", ""))
                .distinct()
                .toList();
    }

    /** The version and the group of each read of a client's data, as in "TLSv1.3 x25519". */
    List<String> reads() {
        return Pattern.compile("data over (\\S+ \\S+)")
                .matcher(peer.output())
                .results()
                .map(line -> line.group(1))
                .toList();
    }

    @Override
    public void close() {
        peer.close();
    }
}
