package io.github.pqtls.cli;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A CONNECT proxy with a password, whose every tunnel leads to one loopback port. */
final class TunnelProxy implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    TunnelProxy(String userAndPassword, int target) throws IOException {
        String token = Base64.getEncoder().encodeToString(userAndPassword.getBytes(StandardCharsets.UTF_8));
        var unused = threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                var unusedToo = threads.submit(() -> serve(client, token, target));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    private long serve(Socket client, String token, int target) throws IOException {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), target)) {
            boolean allowed = new BufferedReader(new InputStreamReader(client.getInputStream(), StandardCharsets.UTF_8))
                    .lines()
                    .takeWhile(line -> !line.isEmpty())
                    .toList()
                    .contains("Proxy-Authorization: Basic " + token);
            client.getOutputStream()
                    .write(("HTTP/1.1 " + (allowed ? "200 OK" : "407 No") + "\r\n\r\n")
                            .getBytes(StandardCharsets.UTF_8));
            var unused = threads.submit(() -> {
                try (server) {
                    return client.getInputStream().transferTo(server.getOutputStream());
                }
            });
            return allowed ? server.getInputStream().transferTo(client.getOutputStream()) : 0;
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
