package io.github.pqtls.internal.tls;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.concurrent.Failures;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertPathValidatorException.BasicReason;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import shaded.pqtls.io.netty.internal.tcnative.CertificateVerifier;
import shaded.pqtls.io.netty.internal.tcnative.SSL;
import shaded.pqtls.io.netty.internal.tcnative.SSLContext;
import shaded.pqtls.io.netty.internal.tcnative.SSLSessionCache;

/**
 * BoringSSL, through our own copy of netty-tcnative. Netty's SSLEngine on top of that would set up the JDK's TLS and
 * Netty's allocator too, which takes a new JVM a sixth of the time to its first answer.
 */
public final class BoringSsl implements TlsProvider {
    /** What certificates may be signed with. The JDK checks those, so it is more than BoringSSL itself can. */
    private static final List<String> OWN_SIGNATURES = List.of(
            "SHA256withECDSA",
            "SHA384withECDSA",
            "SHA512withECDSA",
            "Ed25519",
            "Ed448",
            "RSASSA-PSS",
            "SHA256withRSA",
            "SHA384withRSA",
            "SHA512withRSA",
            "SHA224withECDSA",
            "SHA224withRSA",
            "SHA1withECDSA",
            "SHA1withRSA");

    private static final int DEEPEST_CHAIN = 10;

    private final long context;
    private final List<String> protocols;
    private final BoringSslTickets tickets;

    /** Those that are not yet freed, by their native address. Each needs the context. */
    private final Map<Long, BoringSslEngine> engines = new ConcurrentHashMap<>();

    private boolean closed;

    public BoringSsl(Setup setup) throws SSLException {
        this(setup, System::nanoTime);
    }

    BoringSsl(Setup setup, LongSupplier clock) throws SSLException {
        this.tickets = new BoringSslTickets(clock);
        this.protocols = List.of(ClientHellos.protocols(setup.preference()));
        try {
            this.context = SSLContext.make(SSL.SSL_PROTOCOL_TLSV1_2 | SSL.SSL_PROTOCOL_TLSV1_3, SSL.SSL_MODE_CLIENT);
        } catch (Exception e) {
            throw new SSLException(e);
        }
        try {
            configure(setup);
        } catch (Exception e) {
            SSLContext.free(context);
            throw new SSLException(e);
        }
    }

    private void configure(Setup setup) throws Exception {
        EngineConfig config = setup.config();
        SSLContext.setCipherSuite(context, BoringSslEngine.tls12Suites(ClientHellos.SUITES), false);
        if (!SSLContext.setCurvesList(
                context, setup.offer().stream().map(BoringSsl::name).toArray(String[]::new))) {
            throw new SSLException(SSL.getLastError());
        }
        if (!setup.applicationProtocols().isEmpty()) {
            SSLContext.setAlpnProtos(
                    context,
                    setup.applicationProtocols().toArray(String[]::new),
                    SSL.SSL_SELECTOR_FAILURE_NO_ADVERTISE);
        }
        VerifyingTrustManager trust = new VerifyingTrustManager(config.trust());
        SSLContext.setVerify(context, SSL.SSL_CVERIFY_REQUIRED, DEEPEST_CHAIN);
        SSLContext.setCertVerifyCallback(context, new CertificateVerifier() {
            @Override
            public int verify(long ssl, byte[][] chain, String authType) {
                Throwable rejection = engine(ssl).verify(chain, trust);
                return rejection == null ? X509_V_OK : verdict(rejection);
            }
        });
        EngineKeyManager keys = new EngineKeyManager(config.identity(), false, key -> key);
        SSLContext.setCertificateCallback(
                context,
                (ssl, types, issuers) -> engine(ssl).identify(config.identity() == null ? null : issuers, keys));
        if (config.identity() != null) {
            // tcnative asks for a signature only through a task.
            SSLContext.setUseTasks(context, true);
            SSLContext.setPrivateKeyMethod(context, new OpaqueKeySigner());
        }
        if (config.resumption()) {
            SSLContext.setSessionCacheMode(
                    context,
                    SSL.SSL_SESS_CACHE_CLIENT
                            | SSL.SSL_SESS_CACHE_NO_INTERNAL_LOOKUP
                            | SSL.SSL_SESS_CACHE_NO_INTERNAL_STORE);
            SSLContext.setSSLSessionCache(context, new SSLSessionCache() {
                @Override
                public boolean sessionCreated(long ssl, long session) {
                    return tickets.keep(engine(ssl).getPeerPort(), session);
                }

                /** Only a server is asked. */
                @Override
                public long getSession(long ssl, byte[] id) {
                    return -1;
                }
            });
        }
    }

    /** It decides the alert, from which the server's operator learns what is wrong. */
    private static int verdict(Throwable rejection) {
        CertPathValidatorException invalid = Failures.find(rejection, CertPathValidatorException.class);
        Object reason = invalid == null ? null : invalid.getReason();
        if (reason == BasicReason.EXPIRED || reason == BasicReason.NOT_YET_VALID) {
            return CertificateVerifier.X509_V_ERR_CERT_HAS_EXPIRED;
        }
        return reason == BasicReason.REVOKED
                ? CertificateVerifier.X509_V_ERR_CERT_REVOKED
                : CertificateVerifier.X509_V_ERR_CERT_UNTRUSTED;
    }

    private static String name(NamedGroup group) {
        return switch (group) {
            case X25519 -> "X25519";
            case SECP256R1 -> "P-256";
            case SECP384R1 -> "P-384";
            default -> group.ianaName();
        };
    }

    private BoringSslEngine engine(long ssl) {
        return Objects.requireNonNull(engines.get(ssl));
    }

    @Override
    public synchronized SSLEngine newEngine(Target target, int ticketKey) throws SSLException {
        if (closed) {
            throw new SSLException("the client is closed");
        }
        long ssl = SSL.newSSL(context, false);
        try {
            SSL.setRenegotiateMode(ssl, SSL.SSL_RENEGOTIATE_NEVER);
            for (SNIServerName name : target.serverNames()) {
                if (name instanceof SNIHostName host) {
                    SSL.setTlsExtHostName(ssl, host.getAsciiName());
                }
            }
            tickets.offer(ticketKey, ssl);
            BoringSslEngine engine = new BoringSslEngine(ssl, protocols, target.host(), ticketKey);
            engines.put(ssl, engine);
            return engine;
        } catch (Exception e) {
            SSL.freeSSL(ssl);
            throw new SSLException(e);
        }
    }

    @Override
    public Progress progress(SSLEngine library) {
        long ssl = ((BoringSslEngine) library).ssl;
        List<String> servers = Stream.ofNullable(SSL.getSigAlgs(ssl))
                .flatMap(Stream::of)
                .map(ClientHellos::jcaName)
                .distinct()
                .toList();
        return new Progress(
                OWN_SIGNATURES, servers, List.of(), Objects.requireNonNullElse(SSL.getAlpnSelected(ssl), ""));
    }

    @Override
    public void free(SSLEngine library) {
        BoringSslEngine engine = (BoringSslEngine) library;
        engine.retire();
        synchronized (this) {
            // Removed first, since another engine may get the same address.
            if (engines.remove(engine.ssl, engine)) {
                SSL.freeSSL(engine.ssl);
                freeIfUnused();
            }
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            freeIfUnused();
        }
    }

    private void freeIfUnused() {
        if (closed && engines.isEmpty()) {
            tickets.clear();
            SSLContext.free(context);
        }
    }
}
