package io.github.pqtls.internal.tls;

import io.github.pqtls.CertificateAlgorithm;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.EdECKey;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/** The application's key manager, for mutual TLS. */
public final class ClientIdentity {
    /** As BouncyCastle, JDK 24 and JDK 17 name such keys. */
    private static final List<String> ML_DSA_TYPES = Stream.concat(
                    Stream.of("ML-DSA-44", "ML-DSA-65", "ML-DSA-87", "ML-DSA"),
                    Certificates.ML_DSA_OIDS.keySet().stream())
            .toList();

    private static final List<String> CLASSICAL_TYPES = List.of("RSA", "EC", "RSASSA-PSS", "EdDSA");
    private static final int MOST_TRIES = 3;

    /** A private key and its chain, leaf first, as a manager had them under an alias. */
    public record Key(X509KeyManager manager, String alias, PrivateKey privateKey, List<X509Certificate> chain) {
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

        public CertificateAlgorithm algorithm() {
            return Certificates.algorithmOf(chain.get(0).getPublicKey());
        }

        /** Whether it is RSA or EC, which every library has. */
        public boolean isCommon() {
            return Set.of("RSA", "EC", "ECDSA").contains(privateKey.getAlgorithm());
        }

        public boolean isCommonOrExportableEd25519() {
            return isCommon()
                    || (chain.get(0).getPublicKey() instanceof EdECKey key
                            && key.getParams().getName().equals("Ed25519")
                            && exportable());
        }

        Key as(PrivateKey otherKey, List<X509Certificate> otherChain) {
            return new Key(manager, alias, otherKey, otherChain);
        }

        List<X509Certificate> chainNow() {
            return chainOf(manager, alias);
        }

        @Override
        public String toString() {
            return privateKey.getAlgorithm() + " key of " + chain.get(0).getSubjectX500Principal();
        }
    }

    private final X509KeyManager manager;
    private final boolean servesEngines;
    private final List<Key> keys;

    private ClientIdentity(X509KeyManager manager) {
        this.manager = manager;
        this.servesEngines = Stream.of(manager.getClass().getMethods())
                .anyMatch(method -> method.getName().equals("chooseEngineClientAlias")
                        && method.getDeclaringClass() != X509ExtendedKeyManager.class);
        // An ML-DSA key rules out all engines but one, so beside a classical key that one must find it.
        List<Key> classical = listed(CLASSICAL_TYPES);
        this.keys = classical.isEmpty() ? listed(ML_DSA_TYPES) : classical;
    }

    public static @Nullable ClientIdentity from(KeyManager @Nullable [] managers, String option) {
        if (managers == null || managers.length == 0) {
            return null;
        }
        for (KeyManager manager : managers) {
            if (manager instanceof X509KeyManager x509) {
                return new ClientIdentity(x509);
            }
        }
        throw new IllegalArgumentException(option + " gave no X509KeyManager. Give one, or leave the option unset.");
    }

    /** Those that the manager listed when the client was built. They tell which engines may do. */
    public List<Key> keys() {
        return keys;
    }

    /** Whether it is the JDK's default manager, which copies its keys when it is made and never has others. */
    public boolean neverChanges() {
        return manager.getClass().getName().equals("sun.security.ssl.SunX509KeyManagerImpl");
    }

    /** A manager that is written for sockets only is asked too, since the SDK's own clients have sockets. */
    @Nullable
    Key choose(String[] types, Principal @Nullable [] issuers, @Nullable Handle handle) {
        SSLSocket socket = handle == null ? null : handle.socket();
        for (int i = 0; i < MOST_TRIES; i++) {
            String alias = socket == null && servesEngines && manager instanceof X509ExtendedKeyManager extended
                    ? extended.chooseEngineClientAlias(types, issuers, handle == null ? null : handle.engine())
                    : manager.chooseClientAlias(types, issuers, socket);
            Key key = alias == null ? null : read(alias);
            // A renewal between two of these calls would pair one certificate with the other's key.
            if (alias == null || (key != null && key.chain.equals(key.chainNow()))) {
                return key;
            }
        }
        return null;
    }

    /** Given the connection, JDK 17's PKIX manager would leave out a signature whose name it does not know. */
    @Nullable
    Key chooseMlDsa(String size, Principal @Nullable [] issuers) {
        for (String name : ML_DSA_TYPES) {
            Key key = choose(new String[] {name}, issuers, null);
            if (key != null && key.algorithm().toString().equals(size)) {
                return key;
            }
        }
        return null;
    }

    /** The first certificate of each key that the manager lists now. */
    List<X509Certificate> leaves() {
        return listed(CLASSICAL_TYPES).stream().map(key -> key.chain.get(0)).toList();
    }

    private List<Key> listed(List<String> types) {
        try {
            return types.stream()
                    .flatMap(type -> Stream.ofNullable(manager.getClientAliases(type, null)))
                    .flatMap(Stream::of)
                    .distinct()
                    .flatMap(alias -> Stream.ofNullable(read(alias)))
                    .toList();
        } catch (RuntimeException e) {
            // The JDK never asks for the list, so a manager need not have one.
            return List.of();
        }
    }

    private @Nullable Key read(String alias) {
        List<X509Certificate> chain = chainOf(manager, alias);
        PrivateKey key = manager.getPrivateKey(alias);
        return key == null || chain.isEmpty() ? null : new Key(manager, alias, key, chain);
    }

    private static List<X509Certificate> chainOf(X509KeyManager manager, String alias) {
        X509Certificate[] chain = manager.getCertificateChain(alias);
        return chain == null ? List.of() : List.of(chain);
    }
}
