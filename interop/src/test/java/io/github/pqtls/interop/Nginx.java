package io.github.pqtls.interop;

import com.google.gson.Gson;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** An nginx of its own for one test, so that every line in its log is that test's. */
final class Nginx implements AutoCloseable {
    /** A valid answer to any KMS call. */
    static final String ANSWER = "location / { return 200 '{}'; }";

    // One process, which serves as whoever started it. Only root heeds "user", and would else look for "nobody".
    static final String PREAMBLE = """
            daemon off;
            master_process off;
            user root root;
            pid nginx.pid;
            error_log stderr info;
            events {}
            http {
                client_body_temp_path body;
                proxy_temp_path proxy;
                fastcgi_temp_path fastcgi;
                scgi_temp_path scgi;
                uwsgi_temp_path uwsgi;
            """;

    private static final String CONFIGURATION = PREAMBLE + """
                log_format seen escape=json '{"protocol":"$ssl_protocol", "group":"$ssl_curve", "suite":"$ssl_cipher",'
                    '"reused":"$ssl_session_reused", "clientCertificate":"$ssl_client_verify", "connection":$connection,'
                    '"method":"$request_method", "uri":"$request_uri", "status":$status, "target":"$http_x_amz_target",'
                    '"expect":"$http_expect", "encoding":"$http_content_encoding", "trailer":"$http_x_amz_trailer"}';
                access_log access.log seen;
                server {
                    listen 127.0.0.1:%d ssl;
                    ssl_certificate certificate.pem;
                    ssl_certificate_key key.pem;
                    %s
                }
            }
            """;

    /** A line of the access log. */
    record Request(
            String protocol,
            String group,
            String suite,
            String reused,
            String clientCertificate,
            long connection,
            String method,
            String uri,
            int status,
            String target,
            String expect,
            String encoding,
            String trailer) {}

    private final Path folder;
    private final Pki pki;
    private final int port;
    private final Peer peer;

    Nginx(Path parent, String directives) throws IOException {
        this(parent, directives, null);
    }

    /** The key is as for {@link Pki#withKey}; null is RSA. */
    Nginx(Path parent, String directives, String key) throws IOException {
        folder = Files.createTempDirectory(parent, "nginx");
        pki = key == null ? Pki.in(folder) : Pki.withKey(folder, key);
        port = Peer.freePort();
        Files.writeString(folder.resolve("nginx.conf"), CONFIGURATION.formatted(port, directives));
        peer = new Peer(folder, Peer.NGINX, "-p", folder.toString(), "-c", "nginx.conf", "-e", "stderr");
        // It writes this file once it listens.
        peer.await("start", () -> Files.exists(folder.resolve("nginx.pid")));
    }

    URI uri() {
        return URI.create("https://localhost:" + port);
    }

    Path ca() {
        return pki.ca();
    }

    /** Waits for this many requests, since nginx logs one after its answer. Then stops, so that the log is whole. */
    List<Request> stopAfter(int requests) {
        peer.await("log " + requests + " requests", () -> lines().size() >= requests);
        close();
        Gson gson = new Gson();
        return lines().stream().map(line -> gson.fromJson(line, Request.class)).toList();
    }

    private List<String> lines() {
        return Peer.read(folder.resolve("access.log")).lines().toList();
    }

    @Override
    public void close() {
        peer.close();
    }
}
