package io.github.pqtls.testkit.internal.pki;

import io.github.pqtls.testkit.KeyType;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.spec.ECGenParameterSpec;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/** Makes key pairs. RSA ones take long, so each purpose gets one for the life of the JVM. */
public final class Keys {
    private static final Map<String, KeyPair> RSA = new ConcurrentHashMap<>();

    private Keys() {}

    public static KeyPair forLeaf(KeyType type) {
        return of(type, "leaf");
    }

    static KeyPair forAuthority(KeyType type) {
        return of(type, "authority");
    }

    public static KeyPair forWrapping(int bits) {
        return rsa("wrapping", bits);
    }

    public static boolean isMlDsa(Key key) {
        return key.getAlgorithm().startsWith("ML-DSA");
    }

    /** Never registered with the JVM. */
    public static Provider bouncyCastle() {
        return LazyProvider.INSTANCE;
    }

    private static KeyPair of(KeyType type, String purpose) {
        try {
            return switch (type) {
                case RSA_2048 -> rsa(purpose, 2048);
                case EC_P256 -> {
                    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
                    generator.initialize(new ECGenParameterSpec("secp256r1"));
                    yield generator.generateKeyPair();
                }
                case ML_DSA_65 ->
                    KeyPairGenerator.getInstance("ML-DSA-65", bouncyCastle()).generateKeyPair();
            };
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM cannot generate a key of type " + type, e);
        }
    }

    private static KeyPair rsa(String purpose, int bits) {
        return RSA.computeIfAbsent(purpose + bits, unused -> {
            try {
                KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
                generator.initialize(bits);
                return generator.generateKeyPair();
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException("This JVM cannot generate an RSA key", e);
            }
        });
    }

    private static final class LazyProvider {
        static final Provider INSTANCE = new BouncyCastleProvider();
    }
}
