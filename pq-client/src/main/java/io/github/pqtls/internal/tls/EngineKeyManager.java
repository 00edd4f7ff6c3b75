package io.github.pqtls.internal.tls;

import io.github.pqtls.CertificateAlgorithm;
import java.io.ByteArrayInputStream;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Lets an engine use any key manager. Some are written for sockets only. And BouncyCastle asks for key types such as
 * "EC/secp256r1", for which the JDK's find nothing, and managers list an ML-DSA key under any of three names.
 */
final class EngineKeyManager extends X509ExtendedKeyManager {
    private final X509KeyManager keys;
    private final boolean servesEngines;
    private final @Nullable Provider mlDsa;

    /** The provider is the one that signs with ML-DSA, and takes only keys and certificates of its own classes. */
    EngineKeyManager(X509KeyManager keys, @Nullable Provider mlDsa) {
        this.mlDsa = mlDsa;
        this.keys = keys;
        this.servesEngines = Stream.of(keys.getClass().getMethods())
                .anyMatch(method -> method.getName().equals("chooseEngineClientAlias")
                        && method.getDeclaringClass() != X509ExtendedKeyManager.class);
    }

    @Override
    public @Nullable String chooseEngineClientAlias(String[] types, Principal[] issuers, SSLEngine engine) {
        for (String type : types) {
            boolean postQuantum = type.startsWith("ML-DSA");
            for (String name : postQuantum ? ClientIdentity.ML_DSA_TYPES : List.of(type.replaceFirst("/.*", ""))) {
                String[] bare = {name};
                String alias = servesEngines && keys instanceof X509ExtendedKeyManager extended
                        ? // Given the engine, JDK 17's PKIX manager would leave out a signature whose name it does not
                        // know.
                        extended.chooseEngineClientAlias(bare, issuers, postQuantum ? null : engine)
                        : keys.chooseClientAlias(bare, issuers, null);
                if (alias != null
                        && (postQuantum
                                ? type.equals(algorithmOf(alias).toString())
                                : !type.contains("/") || type.endsWith("/" + curveOf(alias)))) {
                    return alias;
                }
            }
        }
        return null;
    }

    private CertificateAlgorithm algorithmOf(String alias) {
        return Certificates.algorithmOf(keys.getCertificateChain(alias)[0].getPublicKey());
    }

    private String curveOf(String alias) {
        return keys.getCertificateChain(alias)[0].getPublicKey() instanceof ECKey key
                ? "secp" + key.getParams().getCurve().getField().getFieldSize() + "r1"
                : "";
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        X509Certificate[] chain = keys.getCertificateChain(alias);
        if (mlDsa == null || chain == null || !algorithmOf(alias).postQuantum()) {
            return chain;
        }
        try {
            X509Certificate[] own = chain.clone();
            own[0] = (X509Certificate) CertificateFactory.getInstance("X.509", mlDsa)
                    .generateCertificate(new ByteArrayInputStream(chain[0].getEncoded()));
            return own;
        } catch (CertificateException e) {
            throw new IllegalStateException("The client's ML-DSA certificate cannot be read.", e);
        }
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        PrivateKey key = keys.getPrivateKey(alias);
        if (mlDsa == null || key == null || !algorithmOf(alias).postQuantum()) {
            return key;
        }
        try {
            return KeyFactory.getInstance("ML-DSA", mlDsa).generatePrivate(new PKCS8EncodedKeySpec(key.getEncoded()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("The client's ML-DSA key cannot be read. Give it as PKCS#8.", e);
        }
    }

    // A client's SSLEngine calls none of the rest.

    @Override
    public String @Nullable [] getClientAliases(String type, Principal[] issuers) {
        return null;
    }

    @Override
    public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
        return null;
    }

    @Override
    public String @Nullable [] getServerAliases(String type, Principal[] issuers) {
        return null;
    }

    @Override
    public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
        return null;
    }
}
