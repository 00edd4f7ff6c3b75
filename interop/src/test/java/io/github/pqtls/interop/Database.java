package io.github.pqtls.interop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A database server of its own for one test, which speaks only TLS and tells which groups carried its clients' data. */
record Database(Peer peer, int port) implements AutoCloseable {
    /** The groups are in OpenSSL's form, as in "X25519MLKEM768:X25519". */
    static Database postgres(Path parent, String groups) throws IOException {
        Path folder = Files.createTempDirectory(parent, "postgres");
        Pki pki = Pki.in(folder);
        Files.setPosixFilePermissions(pki.key(), PosixFilePermissions.fromString("rw-------"));
        Peer.run(folder, Peer.INITDB, "--no-sync", "--auth=trust", "--username=service", "data");
        Files.writeString(folder.resolve("data/pg_hba.conf"), "hostssl all all 127.0.0.1/32 trust\n");
        int port = Peer.freePort();
        Files.writeString(
                folder.resolve("data/postgresql.conf"), """
                listen_addresses = '127.0.0.1'
                port = %d
                unix_socket_directories = ''
                fsync = off
                ssl = on
                ssl_cert_file = '%s'
                ssl_key_file = '%s'
                ssl_groups = '%s'
                """.formatted(port, pki.certificate(), pki.key(), groups));
        return ready(new Peer(folder, account(), Peer.POSTGRES, "-D", "data"), port);
    }

    /** It has OpenSSL's own groups, of which the hybrid is the first. */
    static Database redis(Path parent) throws IOException {
        Path folder = Files.createTempDirectory(parent, "redis");
        Pki.in(folder);
        int port = Peer.freePort();
        String arguments = "--bind 127.0.0.1 --port 0 --tls-port " + port
                + " --tls-cert-file certificate.pem --tls-key-file key.pem --tls-auth-clients no";
        return ready(new Peer(folder, account(), Peer.REDIS, arguments.split(" ")), port);
    }

    private static Map<String, String> account() {
        return Map.of(
                "LD_PRELOAD", Peer.locate(System.getenv(), Peer.TLS_ACCOUNT).toString());
    }

    private static Database ready(Peer peer, int port) {
        peer.await("start", () -> peer.output().contains("eady to accept connections"));
        return new Database(peer, port);
    }

    List<String> groupsThatCarriedData() {
        return Pattern.compile("data over (\\S+)")
                .matcher(peer.output())
                .results()
                .map(line -> line.group(1))
                .distinct()
                .toList();
    }

    @Override
    public void close() {
        peer.close();
    }
}
