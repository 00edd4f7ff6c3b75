package io.github.pqtls.agent.internal.upgrade;

import io.github.pqtls.agent.internal.hook.PqTlsHooks;
import io.github.pqtls.jsse.internal.PqSocket;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import javax.net.ssl.HandshakeCompletedEvent;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Our socket, unless its first use shows that it is to stay on the JDK's TLS. It then passes all on to a socket of the JDK's. */
final class UpgradedSocket extends PqSocket {
    private final UpgradedEngine engine;
    private final SSLSocketFactory factory;
    private final AtomicBoolean forwarding = new AtomicBoolean();
    private final ReentrantLock choosing = new ReentrantLock();
    private volatile boolean chosen;
    private volatile @Nullable SSLSocket jdk;

    /** Kept, since that socket gives it out no more after the server's goodbye. */
    private volatile @Nullable InputStream jdkInput;

    UpgradedSocket(UpgradedEngine engine, SSLSocketFactory factory, Socket below, boolean autoClose) {
        super(engine, below, autoClose);
        this.engine = engine;
        this.factory = factory;
    }

    /** Null if it is upgraded, or cannot be used. */
    private @Nullable SSLSocket choose() throws IOException {
        if (!chosen && isConnected() && !isClosed()) {
            choosing.lock();
            try {
                if (!chosen && !engine.takesOver(engine)) {
                    jdk = jdkSocket();
                }
                chosen = true;
            } finally {
                choosing.unlock();
            }
        }
        return jdk;
    }

    private SSLSocket jdkSocket() throws IOException {
        SSLSocket socket =
                (SSLSocket) factory.createSocket(below, engine.getPeerHost(), engine.getPeerPort(), autoClose);
        socket.setUseClientMode(getUseClientMode());
        configure(socket);
        jdkInput = socket.getInputStream();
        return socket;
    }

    private void configure(SSLSocket socket) {
        socket.setSSLParameters(engine.getSSLParameters());
        socket.setEnableSessionCreation(getEnableSessionCreation());
        var selector = getHandshakeApplicationProtocolSelector();
        socket.setHandshakeApplicationProtocolSelector(
                selector == null ? null : (inner, offered) -> selector.apply(this, offered));
        // Only when needed, since the JDK then starts a thread for each handshake.
        if (!listeners.isEmpty() && !forwarding.getAndSet(true)) {
            socket.addHandshakeCompletedListener(event -> listeners.forEach(
                    listener -> listener.handshakeCompleted(new HandshakeCompletedEvent(this, event.getSession()))));
        }
    }

    @Override
    public void startHandshake() throws IOException {
        SSLSocket jdks = choose();
        if (jdks == null) {
            super.startHandshake();
        } else {
            // A server may have changed its options to renegotiate.
            configure(jdks);
            jdks.startHandshake();
        }
    }

    @Override
    public SSLSession getSession() {
        try {
            SSLSocket jdks = choose();
            return jdks == null ? super.getSession() : jdks.getSession();
        } catch (IOException e) {
            return engine.getSession();
        }
    }

    // The watcher reads a tunnel through a TLS proxy in the clear text, here as in the JDK's socket.

    @Override
    protected int read(byte[] bytes, int offset, int length) throws IOException {
        SSLSocket jdks = choose();
        if (jdks != null) {
            return Objects.requireNonNull(jdkInput).read(bytes, offset, length);
        }
        int count = super.read(bytes, offset, length);
        Objects.requireNonNull(PqTlsHooks.hooks).decrypted(count, this, bytes, offset);
        return count;
    }

    @Override
    protected void write(byte[] bytes, int offset, int length) throws IOException {
        SSLSocket jdks = choose();
        if (jdks != null) {
            jdks.getOutputStream().write(bytes, offset, length);
        } else {
            Objects.requireNonNull(PqTlsHooks.hooks).encrypting(this, bytes, offset, length);
            super.write(bytes, offset, length);
        }
    }

    @Override
    protected int available() throws IOException {
        SSLSocket jdks = jdk;
        if (jdks == null) {
            return super.available();
        }
        return Objects.requireNonNull(jdkInput).available();
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It must not wait for any other call.
    public void close() throws IOException {
        SSLSocket jdks = jdk;
        try {
            if (jdks != null) {
                jdks.close();
            }
        } finally {
            super.close();
        }
    }

    @Override
    public void shutdownInput() throws IOException {
        SSLSocket jdks = jdk;
        if (jdks == null) {
            super.shutdownInput();
        } else {
            jdks.shutdownInput();
        }
    }

    @Override
    public void shutdownOutput() throws IOException {
        SSLSocket jdks = jdk;
        if (jdks == null) {
            super.shutdownOutput();
        } else {
            jdks.shutdownOutput();
        }
    }

    @Override
    public boolean isInputShutdown() {
        SSLSocket jdks = jdk;
        return jdks == null ? super.isInputShutdown() : jdks.isInputShutdown();
    }

    @Override
    public boolean isOutputShutdown() {
        SSLSocket jdks = jdk;
        return jdks == null ? super.isOutputShutdown() : jdks.isOutputShutdown();
    }

    @Override
    public boolean isClosed() {
        SSLSocket jdks = jdk;
        return jdks == null ? super.isClosed() : jdks.isClosed();
    }

    @Override
    public @Nullable SSLSession getHandshakeSession() {
        SSLSocket jdks = jdk;
        return jdks == null ? super.getHandshakeSession() : jdks.getHandshakeSession();
    }

    @Override
    public @Nullable String getApplicationProtocol() {
        SSLSocket jdks = jdk;
        return jdks == null ? super.getApplicationProtocol() : jdks.getApplicationProtocol();
    }

    @Override
    public @Nullable String getHandshakeApplicationProtocol() {
        SSLSocket jdks = jdk;
        return jdks == null ? super.getHandshakeApplicationProtocol() : jdks.getHandshakeApplicationProtocol();
    }
}
