package io.github.pqtls.testkit.internal.pki;

import io.github.pqtls.testkit.KeyType;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.RSAKeyGenParameterSpec;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/** Makes keys. RSA pairs take long, so certificates and imports share one for each purpose. */
public final class Keys {
    private static final Map<String, KeyPair> RSA = new ConcurrentHashMap<>();
    private static final SecureRandom RANDOM = new SecureRandom();

    private Keys() {}

    public static KeyPair forLeaf(KeyType type) {
        return of(type, "leaf");
    }

    static KeyPair forAuthority(KeyType type) {
        return of(type, "authority");
    }

    public static KeyPair forWrapping(int bits) {
        return sharedRsa("wrapping", bits);
    }

    public static boolean isMlDsa(Key key) {
        return key.getAlgorithm().startsWith("ML-DSA");
    }

    /** Never registered with the JVM. */
    public static Provider bouncyCastle() {
        return LazyProvider.INSTANCE;
    }

    public static byte[] randomBytes(int size) {
        byte[] bytes = new byte[size];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    public static KeyPair newRsa(int bits) {
        return generate("RSA", new RSAKeyGenParameterSpec(bits, RSAKeyGenParameterSpec.F4));
    }

    public static KeyPair newEc(String curve) {
        return generate("EC", new ECGenParameterSpec(curve));
    }

    /** Takes a name such as ML-DSA-65. */
    public static KeyPair newMlDsa(String name) {
        return BouncyCastleJars.needed(
                "An " + name + " key",
                () -> KeyPairGenerator.getInstance(name, bouncyCastle()).generateKeyPair());
    }

    private static KeyPair of(KeyType type, String purpose) {
        return switch (type) {
            case RSA_2048 -> sharedRsa(purpose, 2048);
            case EC_P256 -> newEc("secp256r1");
            case ML_DSA_65 -> newMlDsa("ML-DSA-65");
        };
    }

    private static KeyPair sharedRsa(String purpose, int bits) {
        return RSA.computeIfAbsent(purpose + bits, unused -> newRsa(bits));
    }

    private static KeyPair generate(String algorithm, AlgorithmParameterSpec parameters) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
            generator.initialize(parameters);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM cannot generate an " + algorithm + " key", e);
        }
    }

    private static final class LazyProvider {
        static final Provider INSTANCE = new BouncyCastleProvider();
    }
}
