package io.github.pqtls.internal.tls;

import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.text.Text;
import java.net.Socket;
import java.security.Provider;
import java.security.Security;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** Verifies a server's chain and host name whatever the user's own trust manager does, and says which of them failed. */
public class VerifyingTrustManager extends X509ExtendedTrustManager {
    private static final Set<CertificateAlgorithm> CLASSICAL = Set.of(CertificateAlgorithm.CLASSICAL);

    private final Trust trust;
    private final Set<CertificateAlgorithm> accepted;
    private final Set<CertificateAlgorithm> acceptedMlDsa;
    private final @Nullable Provider mlDsa;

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

    /** One check: the engine for the JDK's own manager, and the connection as the application holds it. */
    private record Check(String authType, SSLEngine strict, Handle handle, boolean identifies) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        Consultation call = Consultation.current();
        if (call == null) {
            verify(chain, new Check(authType, engine, new Handle(engine, null, Runnable::run), true));
            return;
        }
        Session session = call.sessionOn(engine);
        // The libraries each have their own word for it, and these are the JDK's.
        String suite = session.getCipherSuite();
        String type = suite.contains("_WITH_") ? suite.substring("TLS_".length(), suite.indexOf("_WITH_")) : "UNKNOWN";
        Check check = new Check(
                type, call.strict, call.handle, call.target.identifies() || !HostNames.isIllegal(call.target.host()));
        call.postQuantum = call.ask("trust manager", () -> verify(chain, check));
        session.peerChain = List.of(chain);
    }

    /** Returns whether the server was accepted on ML-DSA signatures alone. */
    private boolean verify(X509Certificate[] chain, Check check) throws Rejection {
        trust.observer().accept(List.of(chain));
        ServerChain allowed = new ServerChain(chain, accepted, this::trusted);
        String flaw = allowed.whyNoPath();
        // Nothing is weaker than classical, so if that is accepted the manager may look for a path that names hide.
        if (flaw != null && !(accepted.contains(CertificateAlgorithm.CLASSICAL) && allowed.hasUsableLeaf())) {
            throw otherKind(flaw, null);
        }
        boolean jdkChecksName = !trust.custom() && !needsMlDsaProvider(chain) && check.identifies;
        // Before the manager, which could turn the check off on an engine that is not ours.
        Reason wrongName =
                jdkChecksName ? null : HostNames.whyNot(chain[0], check.authType, check.strict, check.identifies);
        try {
            boolean postQuantum = validateSomePath(chain, allowed.usable(), check);
            if (wrongName != null) {
                throw new CertificateException(wrongName.what());
            }
            return postQuantum;
        } catch (CertificateException e) {
            if (jdkChecksName) {
                wrongName = HostNames.whyNot(chain[0], check.authType, check.strict, true);
            }
            throw flaw != null
                    ? otherKind(flaw, e)
                    : new Rejection(wrongName != null ? wrongName : explain(chain, e), e);
        }
    }

    private static Rejection otherKind(String flaw, @Nullable CertificateException cause) {
        return new Rejection(new Reason(Reason.Kind.OTHER_CERTIFICATE, "the server " + flaw), cause);
    }

    /** A server may send several paths. One of a single kind is tried before a mixed one. Returns whether it was ML-DSA. */
    private boolean validateSomePath(X509Certificate[] chain, X509Certificate[] allowed, Check check)
            throws CertificateException {
        ServerChain strong = new ServerChain(chain, acceptedMlDsa, this::trusted);
        boolean isStrong = strong.hasUsableLeaf() && strong.whyNoPath() == null;
        ServerChain pure = isStrong ? strong : new ServerChain(allowed, CLASSICAL, this::trusted);
        if (pure.hasUsableLeaf()) {
            X509Certificate[] shown = pure.usable();
            try {
                validate(shown, check);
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
        validate(allowed, check);
        return false;
    }

    private void validate(X509Certificate[] chain, Check check) throws CertificateException {
        boolean withProvider = needsMlDsaProvider(chain);
        X509Certificate[] shown =
                withProvider ? Stream.of(chain).map(this::checkable).toArray(X509Certificate[]::new) : chain;
        SSLSocket socket = check.handle.socket();
        if (!(trust.manager() instanceof X509ExtendedTrustManager extended)) {
            trust.manager().checkServerTrusted(shown, check.authType);
            CertificatePolicy.apply(
                    shown, trusted(), check.strict.getSSLParameters().getAlgorithmConstraints());
        } else if (withProvider) {
            // Given the connection, the JDK would reject a signature whose name it does not know. JSSE allows null
            // here.
            extended.checkServerTrusted(shown, check.authType, (SSLEngine) null);
            CertificatePolicy.apply(
                    shown, trusted(), check.strict.getSSLParameters().getAlgorithmConstraints());
        } else if (!trust.custom() && check.identifies) {
            extended.checkServerTrusted(shown, check.authType, check.strict);
        } else if (socket != null) {
            extended.checkServerTrusted(shown, check.authType, socket);
        } else {
            extended.checkServerTrusted(shown, check.authType, check.handle.engine());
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

    private Reason explain(X509Certificate[] chain, Throwable failure) {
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
                trust.remedy());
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
