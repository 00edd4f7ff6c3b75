package io.github.pqtls.bench.client;

import io.github.pqtls.bench.server.Address;
import io.github.pqtls.jsse.PqSslContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.Socket;
import java.security.GeneralSecurityException;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** OkHttp fetching a response of a data key's size, from an endpoint that serves bytes. */
public final class OkHttpCaller implements AutoCloseable {
    public static final int BYTES = 500;

    private final OkHttpClient http;
    private final Request request;

    private OkHttpCaller(Address address, SSLContext context, X509TrustManager trust) {
        http = new OkHttpClient.Builder()
                .proxy(Proxy.NO_PROXY)
                .retryOnConnectionFailure(false)
                .socketFactory(new NoDelay())
                .sslSocketFactory(context.getSocketFactory(), trust)
                .build();
        request = new Request.Builder().url(address.uri() + "/bytes/" + BYTES).build();
    }

    public static OkHttpCaller on(PqSslContext tls, Address address) {
        return new OkHttpCaller(address, tls.sslContext(), tls.trustManager());
    }

    public static OkHttpCaller onTheJdk(Address address) {
        try {
            TrustManager[] trust = StockTls.trustManagers(address.caFile());
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust, null);
            return new OkHttpCaller(address, context, (X509TrustManager) trust[0]);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("The JDK's TLS does not start: " + e, e);
        }
    }

    public void call() {
        try (Response response = http.newCall(request).execute()) {
            int length = response.body().bytes().length;
            if (length != BYTES) {
                throw new IOException("Got " + length + " bytes of " + BYTES);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("A call through OkHttp failed: " + e.getMessage(), e);
        }
    }

    public void download(int bytes) {
        try (Response response = http.newCall(request.newBuilder()
                        .url(request.url()
                                .newBuilder()
                                .encodedPath("/bytes/" + bytes)
                                .build())
                        .build())
                .execute()) {
            response.body().source().skip(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException("A download through OkHttp failed: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        http.connectionPool().evictAll();
    }

    /** OkHttp leaves Nagle's algorithm on. On any TLS, a first request would then wait 40 ms for the server's delayed ACK. */
    private static final class NoDelay extends SocketFactory {
        @Override
        public Socket createSocket() throws IOException {
            Socket socket = new Socket();
            socket.setTcpNoDelay(true);
            return socket;
        }

        // OkHttp calls none of the rest.

        @Override
        public Socket createSocket(String host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress localAddress, int localPort) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress localAddress, int localPort) {
            throw new UnsupportedOperationException();
        }
    }
}
