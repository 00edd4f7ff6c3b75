package io.github.pqtls.jsse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;

/** Short ways to use a socket. */
final class Sockets {
    private Sockets() {}

    static SSLSocket open(PqSslContext tls, String host, int port, String... applicationProtocols) throws IOException {
        SSLSocket socket = (SSLSocket) tls.sslContext().getSocketFactory().createSocket(host, port);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setApplicationProtocols(applicationProtocols);
        socket.setSSLParameters(parameters);
        return socket;
    }

    /** One HTTP request, after which the server closes. Returns the whole response. */
    static String get(Socket socket) throws IOException {
        socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }

    static SSLSession get(PqSslContext tls, String host, int port) throws IOException {
        try (SSLSocket socket = open(tls, host, port)) {
            assertThat(get(socket)).startsWith("HTTP/1.1 ");
            return socket.getSession();
        }
    }

    static <T> Future<T> onThread(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(5);
        }
    }
}
