package io.github.pqtls.support;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntSupplier;
import javax.net.ServerSocketFactory;

/** A proxy that tunnels CONNECT to a loopback port, and answers any other request itself, as a plain server would. */
public final class TestProxy implements AutoCloseable {
    /** The request lines that arrived. */
    public final List<String> requests = new CopyOnWriteArrayList<>();

    private final List<Socket> clients = new CopyOnWriteArrayList<>();
    private final ServerSocket listener;
    private final String authorization;
    private volatile IntSupplier balancer;

    public TestProxy(String userAndPassword) throws IOException {
        this(userAndPassword, ServerSocketFactory.getDefault());
    }

    public TestProxy(String userAndPassword, ServerSocketFactory sockets) throws IOException {
        listener = sockets.createServerSocket(0, 50, InetAddress.getLoopbackAddress());
        authorization = userAndPassword == null
                ? ""
                : "Proxy-Authorization: Basic "
                        + Base64.getEncoder().encodeToString(userAndPassword.getBytes(StandardCharsets.UTF_8)) + "\r\n";
        var unused = Driver.onThread(() -> {
            while (true) {
                Socket client = listener.accept();
                clients.add(client);
                var unusedToo = Driver.onThread(() -> serve(client));
            }
        });
    }

    /** Speaks no HTTP, and passes each connection on to the port that the supplier picks. */
    public static TestProxy balancing(IntSupplier ports) throws IOException {
        TestProxy proxy = new TestProxy(null);
        proxy.balancer = ports;
        return proxy;
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Ends TCP in good order, with no word from the TLS inside. */
    public void endTunnels() throws IOException {
        for (Socket client : clients) {
            client.shutdownOutput();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private long serve(Socket client) throws IOException {
        try (client) {
            if (balancer != null) {
                return tunnel(client, balancer.getAsInt());
            }
            String head = readHead(client.getInputStream());
            String line = head.lines().findFirst().orElseThrow();
            requests.add(line);
            if (!head.contains(authorization)) {
                return answer(client, "407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n");
            }
            if (!line.startsWith("CONNECT ")) {
                return answer(client, "200 OK\r\nContent-Length: 5\r\nConnection: close\r\n\r\nplain");
            }
            int port = Integer.parseInt(line.replaceAll(".*:(\\d+) HTTP/1.1", "$1"));
            answer(client, "200 Connection established\r\n\r\n");
            return tunnel(client, port);
        }
    }

    private static long tunnel(Socket client, int port) throws IOException {
        try (Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            var unused = Driver.onThread(() -> {
                try (server) {
                    return client.getInputStream().transferTo(server.getOutputStream());
                }
            });
            return server.getInputStream().transferTo(client.getOutputStream());
        }
    }

    private static long answer(Socket client, String text) throws IOException {
        client.getOutputStream().write(("HTTP/1.1 " + text).getBytes(StandardCharsets.US_ASCII));
        return 0;
    }

    private static String readHead(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = in.read();
            if (next < 0) {
                throw new IOException("closed");
            }
            head.append((char) next);
        }
        return head.toString();
    }
}
