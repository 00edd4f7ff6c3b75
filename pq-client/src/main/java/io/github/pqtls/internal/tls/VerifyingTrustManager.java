package io.github.pqtls.internal.tls;

import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.text.Text;
import java.net.Socket;
import java.security.Provider;
import java.security.Security;
import java.security.cert.CertificateException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** Verifies a server's chain and host name whatever the user's own trust manager does, and says which of them failed. */
public class VerifyingTrustManager extends X509ExtendedTrustManager {
    private static final Set<CertificateAlgorithm> CLASSICAL = Set.of(CertificateAlgorithm.CLASSICAL);

    private final Trust trust;
    private final Set<CertificateAlgorithm> accepted;
    private final Set<CertificateAlgorithm> acceptedMlDsa;
    private final @Nullable Provider mlDsa;
    private final Set<SSLEngine> postQuantum =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    /** For an engine that has no ML-DSA. */
    public VerifyingTrustManager(Trust trust) {
        this(trust, CLASSICAL, null);
    }

    /** The provider checks ML-DSA signatures where the JDK cannot. */
    VerifyingTrustManager(Trust trust, Set<CertificateAlgorithm> accepted, @Nullable Provider mlDsa) {
        this.trust = trust;
        this.accepted = accepted;
        this.acceptedMlDsa =
                accepted.stream().filter(CertificateAlgorithm::postQuantum).collect(Collectors.toSet());
        this.mlDsa = mlDsa == null || Security.getProviders("Signature.ML-DSA") != null ? null : mlDsa;
    }

    /** Makes the engine a client that verifies its peer's host name, which none does by default. */
    public static void prepare(SSLEngine engine) {
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
    }

    /** Whether this engine's server was accepted on ML-DSA signatures alone. */
    boolean wasPostQuantum(SSLEngine engine) {
        return postQuantum.contains(engine);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        trust.observer().accept(List.of(chain));
        ServerChain allowed = new ServerChain(chain, accepted, this::trusted);
        String flaw = allowed.whyNoPath();
        // Nothing is weaker than classical, so if that is accepted the manager may look for a path that names hide.
        if (flaw != null && !(accepted.contains(CertificateAlgorithm.CLASSICAL) && allowed.hasUsableLeaf())) {
            throw otherKind(flaw);
        }
        try {
            // First, because the user's manager gets the engine and could turn its host-name check off.
            if (trust.custom() || needsMlDsaProvider(chain)) {
                checkHostName(chain[0], authType, engine);
            }
            if (validateSomePath(chain, allowed.usable(), authType, engine)) {
                postQuantum.add(engine);
            }
        } catch (CertificateException e) {
            Rejection rejection = flaw != null ? otherKind(flaw) : new Rejection(explain(chain, authType, engine, e));
            rejection.addSuppressed(e);
            throw rejection;
        }
    }

    private static Rejection otherKind(String flaw) {
        return new Rejection(new Reason(Reason.Kind.OTHER_CERTIFICATE, "the server " + flaw));
    }

    /** A server may send several paths. One of a single kind is tried before a mixed one. Returns whether it was ML-DSA. */
    private boolean validateSomePath(
            X509Certificate[] chain, X509Certificate[] allowed, String authType, SSLEngine engine)
            throws CertificateException {
        ServerChain strong = new ServerChain(chain, acceptedMlDsa, this::trusted);
        boolean isStrong = strong.hasUsableLeaf() && strong.whyNoPath() == null;
        ServerChain pure = isStrong ? strong : new ServerChain(allowed, CLASSICAL, this::trusted);
        if (pure.hasUsableLeaf()) {
            X509Certificate[] shown = pure.usable();
            try {
                validate(shown, authType, engine);
                return isStrong;
            } catch (CertificateException e) {
                if (shown.length == allowed.length) {
                    throw e;
                }
            }
        }
        String rule = needsMlDsaProvider(allowed) ? CertificatePolicy.givenRuleForTls() : null;
        if (rule != null) {
            throw new CertificateException(
                    "before JDK 24, " + rule
                            + " cannot be applied to a chain that mixes ML-DSA with classical signatures; move it to jdk.certpath.disabledAlgorithms");
        }
        validate(allowed, authType, engine);
        return false;
    }

    private void validate(X509Certificate[] chain, String authType, SSLEngine engine) throws CertificateException {
        boolean withProvider = needsMlDsaProvider(chain);
        X509Certificate[] shown =
                withProvider ? Stream.of(chain).map(this::checkable).toArray(X509Certificate[]::new) : chain;
        if (trust.manager() instanceof X509ExtendedTrustManager extended) {
            // Given the engine, the JDK would reject a signature whose name it does not know. JSSE allows null here.
            extended.checkServerTrusted(shown, authType, withProvider ? null : engine);
        } else {
            trust.manager().checkServerTrusted(shown, authType);
        }
    }

    private boolean needsMlDsaProvider(X509Certificate[] chain) {
        return mlDsa != null
                && Stream.of(chain)
                        .anyMatch(certificate ->
                                Certificates.signatureOf(certificate).postQuantum());
    }

    private X509Certificate checkable(X509Certificate certificate) {
        return mlDsa != null && Certificates.signatureOf(certificate).postQuantum()
                ? new MlDsaCertificate(certificate, mlDsa)
                : certificate;
    }

    /** Some managers return null, against the contract. */
    private X509Certificate[] trusted() {
        return Objects.requireNonNullElse(getAcceptedIssuers(), new X509Certificate[0]);
    }

    /** The JDK has no public host-name check. With the leaf as its own anchor, the name is all that is left to fail. */
    private static void checkHostName(X509Certificate leaf, String authType, SSLEngine engine)
            throws CertificateException {
        Trust.anchoredAt(List.of(leaf)).checkServerTrusted(new X509Certificate[] {leaf}, authType, engine);
    }

    private static Reason explain(X509Certificate[] chain, String authType, SSLEngine engine, Throwable failure) {
        try {
            checkHostName(chain[0], authType, engine);
        } catch (CertificateException e) {
            String host = Objects.requireNonNullElseGet(
                    engine.getPeerHost(), () -> engine.getHandshakeSession().getPeerHost());
            return new Reason(
                    Reason.Kind.WRONG_NAME,
                    "the server's certificate is for " + namesOf(chain[0]) + ", not for the host name " + host,
                    "Check the endpoint, or use a name that the certificate lists");
        }
        Instant now = Instant.now();
        for (X509Certificate certificate : chain) {
            Instant from = certificate.getNotBefore().toInstant();
            Instant until = certificate.getNotAfter().toInstant();
            if (now.isAfter(until) || now.isBefore(from)) {
                return new Reason(
                        Reason.Kind.OUT_OF_DATE,
                        "the certificate of " + certificate.getSubjectX500Principal()
                                + (now.isAfter(until) ? " expired at " + until : " is not valid before " + from),
                        "Renew it, or check this machine's clock");
            }
        }
        return new Reason(
                Reason.Kind.UNTRUSTED,
                "the server's certificate, issued by " + chain[chain.length - 1].getIssuerX500Principal()
                        + ", is not trusted (" + Text.reason(failure)
                        + ")",
                "If that CA is yours, name it with trustedCertificates(...)");
    }

    private static String namesOf(X509Certificate leaf) {
        Collection<List<?>> names;
        try {
            names = leaf.getSubjectAlternativeNames();
        } catch (CertificateParsingException e) {
            names = null;
        }
        return names == null
                ? leaf.getSubjectX500Principal().toString()
                : names.stream().limit(8).map(name -> name.get(1)).toList().toString();
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return trust.manager().getAcceptedIssuers();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw noHostName();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        throw noHostName();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw noHostName();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        throw noHostName();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        throw noHostName();
    }

    private static CertificateException noHostName() {
        return new CertificateException("Only a server behind an SSLEngine can have its host name verified.");
    }
}
