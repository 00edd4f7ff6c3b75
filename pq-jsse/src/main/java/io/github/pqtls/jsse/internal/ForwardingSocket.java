package io.github.pqtls.jsse.internal;

import io.github.pqtls.internal.tls.Target;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Passes TCP's options on to the socket below, and TLS's to the engine. It gives no way to write round the engine. */
@SuppressWarnings("UnsynchronizedOverridesSynchronized") // The socket below does its own locking.
public abstract class ForwardingSocket extends SSLSocket {
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    /**
     * HttpsURLConnection's. On any socket but the JDK's own it sets the URL's host for SNI, even an address, and throws for
     * a host that SNI cannot carry.
     */
    private static final String URL_CONNECTION = "sun.net.www.protocol.https.HttpsClient";

    protected final Socket below;
    final SSLEngine engine;
    private volatile @Nullable BiFunction<SSLSocket, List<String>, String> selector;

    ForwardingSocket(Socket below, SSLEngine engine) {
        this.below = below;
        this.engine = engine;
    }

    @Override
    public void bind(@Nullable SocketAddress local) throws IOException {
        below.bind(local);
    }

    @Override
    public @Nullable InetAddress getInetAddress() {
        return below.getInetAddress();
    }

    @Override
    public InetAddress getLocalAddress() {
        return below.getLocalAddress();
    }

    @Override
    public int getPort() {
        return below.getPort();
    }

    @Override
    public int getLocalPort() {
        return below.getLocalPort();
    }

    @Override
    public @Nullable SocketAddress getRemoteSocketAddress() {
        return below.getRemoteSocketAddress();
    }

    @Override
    public @Nullable SocketAddress getLocalSocketAddress() {
        return below.getLocalSocketAddress();
    }

    @Override
    public boolean isConnected() {
        return below.isConnected();
    }

    @Override
    public boolean isBound() {
        return below.isBound();
    }

    @Override
    public void setTcpNoDelay(boolean value) throws SocketException {
        below.setTcpNoDelay(value);
    }

    @Override
    public boolean getTcpNoDelay() throws SocketException {
        return below.getTcpNoDelay();
    }

    @Override
    public void setSoTimeout(int value) throws SocketException {
        below.setSoTimeout(value);
    }

    @Override
    public int getSoTimeout() throws SocketException {
        return below.getSoTimeout();
    }

    @Override
    public void setSendBufferSize(int value) throws SocketException {
        below.setSendBufferSize(value);
    }

    @Override
    public int getSendBufferSize() throws SocketException {
        return below.getSendBufferSize();
    }

    @Override
    public void setReceiveBufferSize(int value) throws SocketException {
        below.setReceiveBufferSize(value);
    }

    @Override
    public int getReceiveBufferSize() throws SocketException {
        return below.getReceiveBufferSize();
    }

    @Override
    public void setKeepAlive(boolean value) throws SocketException {
        below.setKeepAlive(value);
    }

    @Override
    public boolean getKeepAlive() throws SocketException {
        return below.getKeepAlive();
    }

    @Override
    public void setTrafficClass(int value) throws SocketException {
        below.setTrafficClass(value);
    }

    @Override
    public int getTrafficClass() throws SocketException {
        return below.getTrafficClass();
    }

    @Override
    public void setReuseAddress(boolean value) throws SocketException {
        below.setReuseAddress(value);
    }

    @Override
    public boolean getReuseAddress() throws SocketException {
        return below.getReuseAddress();
    }

    @Override
    public void setSoLinger(boolean on, int seconds) throws SocketException {
        below.setSoLinger(on, seconds);
    }

    @Override
    public int getSoLinger() throws SocketException {
        return below.getSoLinger();
    }

    @Override
    public <T> T getOption(SocketOption<T> name) throws IOException {
        return below.getOption(name);
    }

    @Override
    public Set<SocketOption<?>> supportedOptions() {
        return below.supportedOptions();
    }

    @Override
    public <T> Socket setOption(SocketOption<T> name, T value) throws IOException {
        below.setOption(name, value);
        return this;
    }

    @Override
    public void sendUrgentData(int data) throws IOException {
        throw noUrgentData();
    }

    @Override
    public void setOOBInline(boolean on) throws SocketException {
        throw noUrgentData();
    }

    @Override
    public boolean getOOBInline() {
        return false;
    }

    private static SocketException noUrgentData() {
        return new SocketException("TLS cannot protect TCP's urgent data. Use the socket's streams.");
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return engine.getSupportedCipherSuites();
    }

    @Override
    public String[] getEnabledCipherSuites() {
        return engine.getEnabledCipherSuites();
    }

    @Override
    public void setEnabledCipherSuites(String[] suites) {
        engine.setEnabledCipherSuites(suites);
    }

    @Override
    public String[] getSupportedProtocols() {
        return engine.getSupportedProtocols();
    }

    @Override
    public String[] getEnabledProtocols() {
        return engine.getEnabledProtocols();
    }

    @Override
    public void setEnabledProtocols(String[] protocols) {
        engine.setEnabledProtocols(protocols);
    }

    @Override
    public SSLParameters getSSLParameters() {
        SSLParameters parameters = engine.getSSLParameters();
        // The agent has a hook for its own sockets.
        if (engine instanceof PqEngine
                && parameters.getEndpointIdentificationAlgorithm() == null
                && STACK.getCallerClass().getName().equals(URL_CONNECTION)
                && !Target.fitsSni(engine.getPeerHost())) {
            // Shown a check, it sets nothing. Shown one that it does not know, it also checks the name itself, but
            // cannot do that for a name with a final dot. We check it either way.
            parameters.setEndpointIdentificationAlgorithm(engine.getPeerHost().endsWith(".") ? "HTTPS" : "its own");
        }
        return parameters;
    }

    @Override
    public void setSSLParameters(SSLParameters parameters) {
        if (STACK.getCallerClass().getName().equals(URL_CONNECTION)) {
            parameters.setServerNames(null);
        }
        engine.setSSLParameters(parameters);
    }

    @Override
    public @Nullable SSLSession getHandshakeSession() {
        return engine.getHandshakeSession();
    }

    @Override
    public @Nullable String getApplicationProtocol() {
        return engine.getApplicationProtocol();
    }

    @Override
    public @Nullable String getHandshakeApplicationProtocol() {
        return engine.getHandshakeApplicationProtocol();
    }

    @Override
    public void setUseClientMode(boolean value) {
        engine.setUseClientMode(value);
    }

    @Override
    public boolean getUseClientMode() {
        return engine.getUseClientMode();
    }

    @Override
    public void setNeedClientAuth(boolean value) {
        engine.setNeedClientAuth(value);
    }

    @Override
    public boolean getNeedClientAuth() {
        return engine.getNeedClientAuth();
    }

    @Override
    public void setWantClientAuth(boolean value) {
        engine.setWantClientAuth(value);
    }

    @Override
    public boolean getWantClientAuth() {
        return engine.getWantClientAuth();
    }

    @Override
    public void setEnableSessionCreation(boolean value) {
        engine.setEnableSessionCreation(value);
    }

    @Override
    public boolean getEnableSessionCreation() {
        return engine.getEnableSessionCreation();
    }

    @Override
    public void setHandshakeApplicationProtocolSelector(@Nullable BiFunction<SSLSocket, List<String>, String> chooser) {
        selector = chooser;
    }

    @Override
    public @Nullable BiFunction<SSLSocket, List<String>, String> getHandshakeApplicationProtocolSelector() {
        return selector;
    }

    @Override
    public String toString() {
        return "TLS over " + below;
    }
}
