package io.github.pqtls.internal.tls;

import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/** The client's certificates for mutual TLS: the user's key manager, and the keys that it lists. */
public record ClientIdentity(X509KeyManager manager, List<Key> keys) {
    /** As BouncyCastle, JDK 24 and JDK 17 name such keys. */
    static final List<String> ML_DSA_TYPES = Stream.concat(
                    Stream.of("ML-DSA-44", "ML-DSA-65", "ML-DSA-87", "ML-DSA"),
                    Certificates.ML_DSA_OIDS.keySet().stream())
            .toList();

    /** A private key and its chain, leaf first. */
    public record Key(PrivateKey privateKey, List<X509Certificate> chain) {
        /** False for a key that stays in a token or an HSM. */
        public boolean exportable() {
            return "PKCS#8".equals(privateKey.getFormat()) && privateKey.getEncoded() != null;
        }

        /** Whether the server needs more than the leaf. It never needs a root. */
        public boolean hasIntermediates() {
            return chain.stream()
                    .skip(1)
                    .anyMatch(ca -> !ca.getSubjectX500Principal().equals(ca.getIssuerX500Principal()));
        }

        @Override
        public String toString() {
            return privateKey.getAlgorithm() + " key of " + chain.get(0).getSubjectX500Principal();
        }
    }

    public static @Nullable ClientIdentity from(KeyManager @Nullable [] managers, String option) {
        if (managers == null || managers.length == 0) {
            return null;
        }
        for (KeyManager manager : managers) {
            if (manager instanceof X509KeyManager x509) {
                // An ML-DSA key rules out all engines but one, so beside a classical key that one must find it.
                List<Key> classical = keysOf(x509, List.of("RSA", "EC", "RSASSA-PSS", "EdDSA"));
                return new ClientIdentity(x509, classical.isEmpty() ? keysOf(x509, ML_DSA_TYPES) : classical);
            }
        }
        throw new IllegalArgumentException(option + " gave no X509KeyManager. Give one, or leave the option unset.");
    }

    public boolean exportable() {
        return keys.stream().allMatch(Key::exportable);
    }

    private static List<Key> keysOf(X509KeyManager manager, List<String> types) {
        Set<String> aliases = new LinkedHashSet<>();
        for (String type : types) {
            String[] found = manager.getClientAliases(type, null);
            if (found != null) {
                aliases.addAll(List.of(found));
            }
        }
        List<Key> keys = new ArrayList<>();
        for (String alias : aliases) {
            PrivateKey key = manager.getPrivateKey(alias);
            X509Certificate[] chain = manager.getCertificateChain(alias);
            if (key != null && chain != null && chain.length > 0) {
                keys.add(new Key(key, List.of(chain)));
            }
        }
        return List.copyOf(keys);
    }
}
