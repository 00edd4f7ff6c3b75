package io.github.pqtls.interop;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.pqtls.testkit.TestCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;

/** A server on the JDK's TLS whose side of each connection is a script. It asks for a client certificate, and needs none. */
final class JdkServer implements AutoCloseable {
    interface Script {
        void play(SSLSocket tls, Socket below) throws Exception;
    }

    /** Answers one request with what it knows of the client. */
    static final Script TELL = (tls, below) -> {
        tls.getInputStream().read(new byte[100]);
        ExtendedSSLSession session = (ExtendedSSLSession) tls.getSession();
        String client;
        try {
            client = session.getPeerPrincipal().getName();
        } catch (SSLPeerUnverifiedException e) {
            client = "nobody";
        }
        tls.getOutputStream().write((client + " " + session.getRequestedServerNames() + "\n").getBytes(US_ASCII));
    };

    /** Passes for a proxy first, so that a URL can have any host. The status line has the names for SNI. */
    static final Script TELL_IN_HTTP = (tls, below) -> {
        below.getInputStream().read(new byte[1000]);
        below.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
        tls.getInputStream().read(new byte[1000]);
        List<SNIServerName> names = ((ExtendedSSLSession) tls.getSession()).getRequestedServerNames();
        tls.getOutputStream().write(("HTTP/1.0 204 " + names + "\r\n\r\n").getBytes(US_ASCII));
    };

    volatile Script script = TELL;

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final BlockingQueue<String> endings = new LinkedBlockingQueue<>();

    /** One suite, so that the clients' orders do not matter. */
    JdkServer(String protocol, TestCertificate certificate) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS", "SunJSSE");
        context.init(certificate.keyManagers(), Pki.CA.trustManagers(), null);
        Thread thread = new Thread(() -> {
            while (!listener.isClosed()) {
                try (Socket below = listener.accept();
                        SSLSocket tls = (SSLSocket) context.getSocketFactory().createSocket(below, null, false)) {
                    below.setSoTimeout(20_000);
                    below.setTcpNoDelay(true);
                    SSLParameters parameters = new SSLParameters(
                            new String[] {"TLS_AES_128_GCM_SHA256", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"},
                            new String[] {protocol});
                    parameters.setWantClientAuth(true);
                    parameters.setApplicationProtocols(new String[] {"echo"});
                    tls.setSSLParameters(parameters);
                    play(tls, below);
                } catch (IOException e) {
                    // The client has left.
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private void play(SSLSocket tls, Socket below) {
        try {
            script.play(tls, below);
            endings.add("played to the end");
        } catch (Exception e) {
            endings.add(e.toString());
        }
    }

    int port() {
        return listener.getLocalPort();
    }

    Proxy asProxy() {
        return new Proxy(Proxy.Type.HTTP, listener.getLocalSocketAddress());
    }

    boolean isPlaying() {
        return endings.isEmpty();
    }

    /** How the next connection's script ended. */
    String ending() throws InterruptedException {
        return endings.poll(20, TimeUnit.SECONDS);
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
