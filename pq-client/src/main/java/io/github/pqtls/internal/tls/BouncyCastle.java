package io.github.pqtls.internal.tls;

import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.jsse.BCSSLEngine;
import org.bouncycastle.jsse.BCSSLParameters;
import org.bouncycastle.jsse.provider.BouncyCastleJsseProvider;

/** BouncyCastle's JSSE, in pure Java. Its providers are passed by hand and never registered with the JVM. */
public final class BouncyCastle implements TlsProvider {
    static {
        BouncyCastleLog.quieten();
    }

    private static final Provider CRYPTO = new BouncyCastleProvider();
    private static final Provider JSSE = new BouncyCastleJsseProvider(CRYPTO);
    /** Its own default, less DSA and MD5. It has no way to add ML-DSA to that. The JVM's rules still strike some out. */
    private static final String CLASSICAL_SCHEMES =
            "ed25519,ed448,ecdsa_secp256r1_sha256,ecdsa_secp384r1_sha384,ecdsa_secp521r1_sha512,"
                    + "ecdsa_brainpoolP256r1tls13_sha256,ecdsa_brainpoolP384r1tls13_sha384,ecdsa_brainpoolP512r1tls13_sha512,"
                    + "rsa_pss_pss_sha256,rsa_pss_pss_sha384,rsa_pss_pss_sha512,rsa_pss_rsae_sha256,rsa_pss_rsae_sha384,rsa_pss_rsae_sha512,"
                    + "rsa_pkcs1_sha256,rsa_pkcs1_sha384,rsa_pkcs1_sha512,ecdsa_sha224,rsa_sha224,ecdsa_sha1,rsa_pkcs1_sha1";

    private final SSLContext context = SSLContext.getInstance("TLS", JSSE);
    private final CipherPreference preference;
    private final List<NamedGroup> offer;
    private final String[] applicationProtocols;
    private final String[] schemes;

    public BouncyCastle(Setup setup) throws GeneralSecurityException {
        EngineConfig config = setup.config();
        this.preference = setup.preference();
        this.offer = setup.offer();
        this.applicationProtocols = setup.applicationProtocols().toArray(String[]::new);
        this.schemes = schemes(preference.certificates());
        TrustManager trust = new VerifyingTrustManager(config.trust(), preference.certificates(), CRYPTO);
        context.init(
                new KeyManager[] {new EngineKeyManager(config.identity(), false, BouncyCastle::inItsOwnClasses)},
                new TrustManager[] {trust},
                new SecureRandom());
    }

    /** Throws if the library is missing, or too old to choose its key shares. */
    public static void checkLoads() {
        new BCSSLParameters().setEarlyKeyShares(null);
    }

    @Override
    public SSLEngine newEngine(Target target, int ticketKey) {
        SSLEngine engine = context.createSSLEngine(target.host(), ticketKey);
        engine.setUseClientMode(true);
        engine.setSSLParameters(target.parameters());

        BCSSLParameters parameters = ((BCSSLEngine) engine).getParameters();
        parameters.setProtocols(ClientHellos.protocols(preference));
        parameters.setCipherSuites(Arrays.stream(parameters.getCipherSuites())
                .filter(suite ->
                        !suite.contains("_WITH_") || (suite.startsWith("TLS_ECDHE_") && !suite.contains("CBC")))
                .filter(suite -> preference.cipherSuites().isEmpty()
                        || preference.cipherSuites().contains(suite))
                .toArray(String[]::new));
        List<String> asked = target.signatureSchemes();
        // A list of the JDK's has no ML-DSA, which the preference may require.
        parameters.setSignatureSchemes(Stream.of(schemes)
                .filter(scheme -> asked == null || asked.contains(scheme) || scheme.startsWith("mldsa"))
                .toArray(String[]::new));
        parameters.setApplicationProtocols(applicationProtocols);
        parameters.setNamedGroups(ClientHellos.names(offer));
        // A share for the best group, and one for the best classical group, spare most servers a HelloRetryRequest.
        parameters.setEarlyKeyShares(ClientHellos.names(Stream.concat(
                        offer.stream().limit(1),
                        offer.stream().filter(group -> !group.postQuantum()).limit(1))
                .distinct()
                .toList()));
        ((BCSSLEngine) engine).setParameters(parameters);
        return engine;
    }

    /** It signs with ML-DSA only if the key and the certificate are of its own classes. */
    private static ClientIdentity.Key inItsOwnClasses(ClientIdentity.Key key) {
        if (!key.algorithm().postQuantum()) {
            return key;
        }
        try {
            List<X509Certificate> chain = new ArrayList<>(key.chain());
            chain.set(0, (X509Certificate) CertificateFactory.getInstance("X.509", CRYPTO)
                    .generateCertificate(new ByteArrayInputStream(chain.get(0).getEncoded())));
            return key.as(
                    KeyFactory.getInstance("ML-DSA", CRYPTO)
                            .generatePrivate(
                                    new PKCS8EncodedKeySpec(key.privateKey().getEncoded())),
                    chain);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("The client's ML-DSA key cannot be read. Give it as PKCS#8.", e);
        }
    }

    /** ML-DSA goes last, so that a server with both kinds goes on showing the certificate that its clients already trust. */
    private static String[] schemes(Set<CertificateAlgorithm> accepted) {
        String given = System.getProperty("jdk.tls.client.SignatureSchemes", "").replaceAll("[\\s\"]", "");
        return accepted.stream()
                .flatMap(kind -> kind.postQuantum()
                        ? Stream.of(kind.toString().replace("-", "").toLowerCase(Locale.ROOT))
                        : Stream.of((given.isEmpty() ? CLASSICAL_SCHEMES : given).split(","))
                                .filter(name -> !name.isEmpty() && !name.startsWith("mldsa")))
                .toArray(String[]::new);
    }
}
