package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.gate.Records;
import java.security.Principal;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSessionBindingEvent;
import javax.net.ssl.SSLSessionBindingListener;
import javax.net.ssl.SSLSessionContext;
import org.jspecify.annotations.Nullable;

/**
 * One connection's session, which the handshake fills in. It is not the library's, so it outlives native memory and is
 * alike on each engine.
 */
public final class Session extends ExtendedSSLSession {
    /** A header and the largest record of TLS 1.2. */
    public static final int LARGEST_RECORD = 5 + Records.CONTENT + 2048;

    /** Whoever may resume it. */
    public interface Keeper {
        SSLSessionContext context();

        /** It has been invalidated. */
        default void end() {}
    }

    private final @Nullable Target target;
    private final @Nullable Keeper keeper;
    private final String protocol;
    private final String suite;
    private final byte[] id;
    private final long usedAt = System.currentTimeMillis();
    private final long createdAt;
    private final Map<String, Object> values;
    private volatile boolean valid;

    public volatile List<X509Certificate> peerChain = List.of();
    public volatile List<X509Certificate> localChain = List.of();
    public volatile Progress progress = Progress.NONE;

    /** What JSSE gives before a handshake has succeeded. */
    public Session() {
        this(null, null, "NONE", "SSL_NULL_WITH_NULL_NULL", null);
    }

    /** The last argument is the session that this one resumes, if any. */
    public Session(
            @Nullable Target target,
            @Nullable Keeper keeper,
            String protocol,
            String suite,
            @Nullable Session resumed) {
        this.target = target;
        this.keeper = keeper;
        this.protocol = protocol;
        this.suite = suite;
        this.valid = keeper != null;
        // TLS 1.3 has no session ID. As in the JDK, this one only tells sessions apart.
        this.id = new byte[valid ? 32 : 0];
        ThreadLocalRandom.current().nextBytes(id);
        this.createdAt = resumed == null ? usedAt : resumed.createdAt;
        this.values = resumed == null ? new ConcurrentHashMap<>() : resumed.values;
        if (resumed != null) {
            this.localChain = resumed.localChain;
            this.progress = resumed.progress;
        }
    }

    /** Has the server's certificate list only these subject alternative names. Its encoding stays the same. */
    public void showOnly(List<List<?>> names) {
        List<X509Certificate> chain = new ArrayList<>(peerChain);
        chain.set(0, new ForwardingCertificate(chain.get(0)) {
            private static final long serialVersionUID = 1L;

            @Override
            public Collection<List<?>> getSubjectAlternativeNames() {
                return names;
            }
        });
        peerChain = chain;
    }

    @Override
    public byte[] getId() {
        return id.clone();
    }

    @Override
    public @Nullable SSLSessionContext getSessionContext() {
        return keeper != null && valid ? keeper.context() : null;
    }

    @Override
    public long getCreationTime() {
        return createdAt;
    }

    @Override
    public long getLastAccessedTime() {
        return usedAt;
    }

    @Override
    public void invalidate() {
        valid = false;
        if (keeper != null) {
            keeper.end();
        }
    }

    @Override
    public boolean isValid() {
        return valid;
    }

    @Override
    public void putValue(String name, Object value) {
        unbound(name, values.put(given(name), given(value)));
        if (value instanceof SSLSessionBindingListener listener) {
            listener.valueBound(new SSLSessionBindingEvent(this, name));
        }
    }

    @Override
    public @Nullable Object getValue(String name) {
        return values.get(given(name));
    }

    @Override
    public void removeValue(String name) {
        unbound(name, values.remove(given(name)));
    }

    @Override
    public String[] getValueNames() {
        return values.keySet().toArray(String[]::new);
    }

    private void unbound(String name, @Nullable Object value) {
        if (value instanceof SSLSessionBindingListener listener) {
            listener.valueUnbound(new SSLSessionBindingEvent(this, name));
        }
    }

    private static <T> T given(@Nullable T argument) {
        if (argument == null) {
            throw new IllegalArgumentException("A session's names and values must not be null.");
        }
        return argument;
    }

    @Override
    public X509Certificate[] getPeerCertificates() throws SSLPeerUnverifiedException {
        if (peerChain.isEmpty()) {
            throw new SSLPeerUnverifiedException("No server has been verified on this connection.");
        }
        return peerChain.toArray(X509Certificate[]::new);
    }

    @Override
    public Principal getPeerPrincipal() throws SSLPeerUnverifiedException {
        return getPeerCertificates()[0].getSubjectX500Principal();
    }

    @Override
    public Certificate @Nullable [] getLocalCertificates() {
        return localChain.isEmpty() ? null : localChain.toArray(X509Certificate[]::new);
    }

    @Override
    public @Nullable Principal getLocalPrincipal() {
        return localChain.isEmpty() ? null : localChain.get(0).getSubjectX500Principal();
    }

    @Override
    public String getCipherSuite() {
        return suite;
    }

    @Override
    public String getProtocol() {
        return protocol;
    }

    @Override
    public @Nullable String getPeerHost() {
        return target == null ? null : target.host();
    }

    @Override
    public int getPeerPort() {
        return target == null ? -1 : target.port();
    }

    @Override
    public int getPacketBufferSize() {
        return LARGEST_RECORD;
    }

    @Override
    public int getApplicationBufferSize() {
        return LARGEST_RECORD;
    }

    @Override
    public List<SNIServerName> getRequestedServerNames() {
        return target == null ? List.of() : target.serverNames();
    }

    @Override
    public String[] getLocalSupportedSignatureAlgorithms() {
        return progress.ownSignatures().toArray(String[]::new);
    }

    @Override
    public String[] getPeerSupportedSignatureAlgorithms() {
        return progress.serverSignatures().toArray(String[]::new);
    }

    @Override
    public List<byte[]> getStatusResponses() {
        return progress.statusResponses().stream().map(byte[]::clone).toList();
    }

    @Override
    public String toString() {
        return "Session(" + createdAt + "|" + suite + ")";
    }
}
