package io.github.pqtls.agent.internal.upgrade;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * The engine that the application holds. The JDK's has its options, and the handshake's start shows whether that or ours does
 * the work. The build moves this class to java.lang, since Jetty has ALPN only for an engine of the module java.base. So it
 * can name only the JDK's types.
 */
public final class PqTlsEngine extends SSLEngine {
    /** Not this engine, on which an application may hold a lock. */
    private final Object choosing = new Object();

    private final SSLEngine jdk;
    private volatile @Nullable UnaryOperator<SSLEngine> choice;
    private volatile SSLEngine worker;
    private volatile @Nullable BiFunction<SSLEngine, List<String>, String> given;

    /** The operator is given this engine, and returns the one that is to do the work. */
    public PqTlsEngine(SSLEngine jdk, UnaryOperator<SSLEngine> choice) {
        super(jdk.getPeerHost(), jdk.getPeerPort());
        this.jdk = jdk;
        this.choice = choice;
        this.worker = jdk;
    }

    private SSLEngine chosen() {
        return decide(true);
    }

    private SSLEngine decide(boolean mayUpgrade) {
        if (choice != null) {
            synchronized (choosing) {
                UnaryOperator<SSLEngine> open = choice;
                if (open != null && mayUpgrade) {
                    worker = open.apply(this);
                }
                choice = null;
            }
        }
        return worker;
    }

    @Override
    public SSLEngineResult wrap(ByteBuffer[] sources, int offset, int length, ByteBuffer target) throws SSLException {
        return chosen().wrap(sources, offset, length, target);
    }

    @Override
    public SSLEngineResult unwrap(ByteBuffer source, ByteBuffer[] targets, int offset, int length) throws SSLException {
        return chosen().unwrap(source, targets, offset, length);
    }

    @Override
    public void beginHandshake() throws SSLException {
        chosen().beginHandshake();
    }

    @Override
    public void closeInbound() throws SSLException {
        decide(false).closeInbound();
    }

    @Override
    public void closeOutbound() {
        decide(false).closeOutbound();
    }

    @Override
    public @Nullable Runnable getDelegatedTask() {
        return worker.getDelegatedTask();
    }

    @Override
    public boolean isInboundDone() {
        return worker.isInboundDone();
    }

    @Override
    public boolean isOutboundDone() {
        return worker.isOutboundDone();
    }

    @Override
    public SSLSession getSession() {
        return worker.getSession();
    }

    @Override
    public @Nullable SSLSession getHandshakeSession() {
        return worker.getHandshakeSession();
    }

    @Override
    public HandshakeStatus getHandshakeStatus() {
        return worker.getHandshakeStatus();
    }

    @Override
    public @Nullable String getApplicationProtocol() {
        return worker.getApplicationProtocol();
    }

    @Override
    public @Nullable String getHandshakeApplicationProtocol() {
        return worker.getHandshakeApplicationProtocol();
    }

    @Override
    public SSLParameters getSSLParameters() {
        return jdk.getSSLParameters();
    }

    @Override
    public void setSSLParameters(SSLParameters parameters) {
        jdk.setSSLParameters(parameters);
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return jdk.getSupportedCipherSuites();
    }

    @Override
    public String[] getEnabledCipherSuites() {
        return jdk.getEnabledCipherSuites();
    }

    @Override
    public void setEnabledCipherSuites(String[] suites) {
        jdk.setEnabledCipherSuites(suites);
    }

    @Override
    public String[] getSupportedProtocols() {
        return jdk.getSupportedProtocols();
    }

    @Override
    public String[] getEnabledProtocols() {
        return jdk.getEnabledProtocols();
    }

    @Override
    public void setEnabledProtocols(String[] protocols) {
        jdk.setEnabledProtocols(protocols);
    }

    @Override
    public void setUseClientMode(boolean client) {
        jdk.setUseClientMode(client);
    }

    @Override
    public boolean getUseClientMode() {
        return jdk.getUseClientMode();
    }

    @Override
    public void setNeedClientAuth(boolean need) {
        jdk.setNeedClientAuth(need);
    }

    @Override
    public boolean getNeedClientAuth() {
        return jdk.getNeedClientAuth();
    }

    @Override
    public void setWantClientAuth(boolean want) {
        jdk.setWantClientAuth(want);
    }

    @Override
    public boolean getWantClientAuth() {
        return jdk.getWantClientAuth();
    }

    @Override
    public void setEnableSessionCreation(boolean enabled) {
        jdk.setEnableSessionCreation(enabled);
    }

    @Override
    public boolean getEnableSessionCreation() {
        return jdk.getEnableSessionCreation();
    }

    @Override
    public void setHandshakeApplicationProtocolSelector(
            @Nullable BiFunction<SSLEngine, List<String>, String> selector) {
        given = selector;
        jdk.setHandshakeApplicationProtocolSelector(
                selector == null ? null : (inner, offered) -> selector.apply(this, offered));
    }

    @Override
    public @Nullable BiFunction<SSLEngine, List<String>, String> getHandshakeApplicationProtocolSelector() {
        return given;
    }
}
