package io.github.pqtls.interop;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.pqtls.testkit.KeyType;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLContext;

/** A proxy that opens tunnels to this machine's own ports. */
final class ConnectProxy implements AutoCloseable {
    private final ServerSocket listener;

    ConnectProxy(boolean tls) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(Pki.CA.issue(KeyType.EC_P256, "localhost").keyManagers(), null, null);
        listener = (tls ? context.getServerSocketFactory() : ServerSocketFactory.getDefault())
                .createServerSocket(0, 10, InetAddress.getLoopbackAddress());
        FaultyPath.start(() -> {
            while (true) {
                Socket client = listener.accept();
                FaultyPath.start(() -> tunnel(client));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private static void tunnel(Socket client) throws IOException {
        try (client) {
            StringBuilder request = new StringBuilder();
            for (int next = 0; next >= 0 && request.indexOf("\r\n\r\n") < 0; ) {
                next = client.getInputStream().read();
                request.append((char) next);
            }
            int port = Integer.parseInt(request.toString().replaceFirst("(?s)CONNECT \\S+:(\\d+) .*", "$1"));
            try (Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
                client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
                FaultyPath.start(() -> server.getInputStream().transferTo(client.getOutputStream()));
                client.getInputStream().transferTo(server.getOutputStream());
            }
        }
    }
}
