package io.github.pqtls.jsse.internal;

import io.github.pqtls.internal.tls.ClientHellos;
import java.util.List;
import java.util.function.BiFunction;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** The getters and setters of an engine. No setter reaches the library, whose engine is made when the handshake begins. */
abstract class ConfigurableEngine extends SSLEngine implements SocketEngine {
    final CallerOptions options = new CallerOptions();

    private @Nullable String host;
    private int port;
    private boolean sessionCreation = true;
    private @Nullable BiFunction<SSLEngine, List<String>, String> selector;

    ConfigurableEngine(@Nullable String host, int port) {
        this.host = host;
        this.port = port;
    }

    @Override
    public synchronized void connectedTo(@Nullable String peerHost, int peerPort) {
        host = peerHost;
        port = peerPort;
    }

    @Override
    public synchronized @Nullable String getPeerHost() {
        return host;
    }

    @Override
    public synchronized int getPeerPort() {
        return port;
    }

    @Override
    public synchronized SSLParameters getSSLParameters() {
        return options.toParameters(host);
    }

    @Override
    public synchronized void setSSLParameters(SSLParameters parameters) {
        options.set(parameters);
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return ClientHellos.SUITES.toArray(String[]::new);
    }

    @Override
    public synchronized String[] getEnabledCipherSuites() {
        return options.suites.toArray(String[]::new);
    }

    @Override
    public synchronized void setEnabledCipherSuites(String[] suites) {
        options.suites = CallerOptions.listOf(suites);
    }

    @Override
    public String[] getSupportedProtocols() {
        return CallerOptions.PROTOCOLS.toArray(String[]::new);
    }

    @Override
    public synchronized String[] getEnabledProtocols() {
        return options.protocols.toArray(String[]::new);
    }

    @Override
    public synchronized void setEnabledProtocols(String[] protocols) {
        options.protocols = CallerOptions.listOf(protocols);
    }

    @Override
    public void setUseClientMode(boolean client) {
        if (!client) {
            throw new IllegalArgumentException(ContextSpi.CLIENTS_ONLY);
        }
    }

    @Override
    public boolean getUseClientMode() {
        return true;
    }

    @Override
    public synchronized void setEnableSessionCreation(boolean enabled) {
        sessionCreation = enabled;
    }

    @Override
    public synchronized boolean getEnableSessionCreation() {
        return sessionCreation;
    }

    // The rest concern only servers.

    @Override
    public synchronized void setNeedClientAuth(boolean need) {
        options.inert.setNeedClientAuth(need);
    }

    @Override
    public synchronized boolean getNeedClientAuth() {
        return options.inert.getNeedClientAuth();
    }

    @Override
    public synchronized void setWantClientAuth(boolean want) {
        options.inert.setWantClientAuth(want);
    }

    @Override
    public synchronized boolean getWantClientAuth() {
        return options.inert.getWantClientAuth();
    }

    @Override
    public synchronized void setHandshakeApplicationProtocolSelector(
            @Nullable BiFunction<SSLEngine, List<String>, String> chooser) {
        selector = chooser;
    }

    @Override
    public synchronized @Nullable BiFunction<SSLEngine, List<String>, String>
            getHandshakeApplicationProtocolSelector() {
        return selector;
    }
}
