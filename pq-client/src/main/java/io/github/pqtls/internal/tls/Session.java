package io.github.pqtls.jsse.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.Handshake;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.address.IpLiterals;
import java.security.Principal;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSessionBindingEvent;
import javax.net.ssl.SSLSessionBindingListener;
import javax.net.ssl.SSLSessionContext;
import org.jspecify.annotations.Nullable;

/** What a handshake established. It is a copy, so it outlives the library's native memory and is alike on each engine. */
final class PqSession extends ExtendedSSLSession {
    /** A header and the largest record of TLS 1.2. Netty's BoringSSL wants that much room for the plain text too. */
    static final int LARGEST_RECORD = 5 + 16 * 1024 + 2048;

    private static final X509Certificate[] NO_CERTIFICATES = {};

    private final @Nullable Endpoint peer;
    private final String protocol;
    private final String suite;
    private final X509Certificate[] peerChain;
    private final X509Certificate[] localChain;
    private final Runnable forgetTickets;
    private final byte[] id;
    private final long createdAt = System.currentTimeMillis();
    private final Map<String, Object> values = new ConcurrentHashMap<>();
    private final AtomicBoolean valid;

    private PqSession(
            @Nullable Endpoint peer,
            String protocol,
            String suite,
            X509Certificate[] peerChain,
            X509Certificate[] localChain,
            Runnable forgetTickets) {
        this.peer = peer;
        this.protocol = protocol;
        this.suite = suite;
        this.peerChain = peerChain;
        this.localChain = localChain;
        this.forgetTickets = forgetTickets;
        this.valid = new AtomicBoolean(peer != null);
        // TLS 1.3 has no session ID. As in the JDK, this one only tells sessions apart.
        this.id = new byte[peer == null ? 0 : 32];
        ThreadLocalRandom.current().nextBytes(id);
    }

    /** What JSSE gives before a handshake has succeeded. */
    static PqSession none() {
        return new PqSession(null, "NONE", "SSL_NULL_WITH_NULL_NULL", NO_CERTIFICATES, NO_CERTIFICATES, () -> {});
    }

    static PqSession of(Handshake handshake, Endpoint peer, SSLSession libraries, Runnable forgetTickets)
            throws SSLPeerUnverifiedException {
        return new PqSession(
                peer,
                handshake.tlsVersion() == TlsVersion.TLS_1_3 ? "TLSv1.3" : "TLSv1.2",
                handshake.cipherSuite(),
                x509(libraries.getPeerCertificates()),
                x509(libraries.getLocalCertificates()),
                forgetTickets);
    }

    private static X509Certificate[] x509(Certificate @Nullable [] chain) {
        return chain == null ? NO_CERTIFICATES : Arrays.copyOf(chain, chain.length, X509Certificate[].class);
    }

    @Override
    public byte[] getId() {
        return id.clone();
    }

    @Override
    public @Nullable SSLSessionContext getSessionContext() {
        return null;
    }

    @Override
    public long getCreationTime() {
        return createdAt;
    }

    @Override
    public long getLastAccessedTime() {
        return createdAt;
    }

    /** No library says which tickets came from which connection, so all are forgotten. */
    @Override
    public void invalidate() {
        if (valid.getAndSet(false)) {
            forgetTickets.run();
        }
    }

    @Override
    public boolean isValid() {
        return valid.get();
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
    public Certificate[] getPeerCertificates() throws SSLPeerUnverifiedException {
        return verifiedChain().clone();
    }

    @Override
    public Principal getPeerPrincipal() throws SSLPeerUnverifiedException {
        return verifiedChain()[0].getSubjectX500Principal();
    }

    private X509Certificate[] verifiedChain() throws SSLPeerUnverifiedException {
        if (peerChain.length == 0) {
            throw new SSLPeerUnverifiedException("No handshake has succeeded on this connection.");
        }
        return peerChain;
    }

    @Override
    public Certificate @Nullable [] getLocalCertificates() {
        return localChain.length == 0 ? null : localChain.clone();
    }

    @Override
    public @Nullable Principal getLocalPrincipal() {
        return localChain.length == 0 ? null : localChain[0].getSubjectX500Principal();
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
        return peer == null ? null : peer.host();
    }

    @Override
    public int getPeerPort() {
        return peer == null ? -1 : peer.port();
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
        return peer == null || IpLiterals.parse(peer.serverName()) != null
                ? List.of()
                : List.of(new SNIHostName(peer.serverName().getBytes(UTF_8)));
    }

    // The libraries do not say what these were.

    @Override
    public String[] getLocalSupportedSignatureAlgorithms() {
        return new String[0];
    }

    @Override
    public String[] getPeerSupportedSignatureAlgorithms() {
        return new String[0];
    }

    @Override
    public List<byte[]> getStatusResponses() {
        return List.of();
    }

    @Override
    public String toString() {
        return "Session(" + createdAt + "|" + suite + ")";
    }
}
