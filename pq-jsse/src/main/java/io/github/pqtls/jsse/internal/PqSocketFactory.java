package io.github.pqtls.jsse.internal;

import io.github.pqtls.internal.tls.ClientHellos;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Makes a plain socket unless it is given one, and puts TLS over it. */
public abstract class PqSocketFactory extends SSLSocketFactory {
    protected PqSocketFactory() {}

    protected abstract PqSocket over(Socket below, boolean autoClose);

    @Override
    public Socket createSocket() {
        return over(new Socket(), true);
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return createSocket(new Socket(host, port), host, port, true);
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localAddress, int localPort) throws IOException {
        return createSocket(new Socket(host, port, localAddress, localPort), host, port, true);
    }

    @Override
    public Socket createSocket(InetAddress address, int port) throws IOException {
        return createSocket(new Socket(address, port), null, port, true);
    }

    @Override
    public Socket createSocket(InetAddress address, int port, InetAddress localAddress, int localPort)
            throws IOException {
        return createSocket(new Socket(address, port, localAddress, localPort), null, port, true);
    }

    @Override
    public Socket createSocket(Socket below, @Nullable String host, int port, boolean autoClose) throws IOException {
        if (!below.isConnected()) {
            throw new SocketException("The socket to put TLS over is not connected. Connect it first.");
        }
        PqSocket socket = over(below, autoClose);
        socket.tls.connectedTo(
                host == null || host.isEmpty() ? socket.tls.nameOf(below.getInetAddress()) : host,
                port > 0 ? port : below.getPort());
        return socket;
    }

    @Override
    public String[] getDefaultCipherSuites() {
        return getSupportedCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return ClientHellos.SUITES.toArray(String[]::new);
    }
}
