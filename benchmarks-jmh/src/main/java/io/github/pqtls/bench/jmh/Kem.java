package io.github.pqtls.bench.jmh;

import java.security.SecureRandom;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.AsymmetricCipherKeyPairGenerator;
import org.bouncycastle.crypto.EncapsulatedSecretExtractor;
import org.bouncycastle.crypto.EncapsulatedSecretGenerator;
import org.bouncycastle.crypto.KeyGenerationParameters;
import org.bouncycastle.crypto.RawAgreement;
import org.bouncycastle.crypto.SecretWithEncapsulation;
import org.bouncycastle.crypto.agreement.BasicRawAgreement;
import org.bouncycastle.crypto.agreement.ECDHBasicAgreement;
import org.bouncycastle.crypto.agreement.X25519Agreement;
import org.bouncycastle.crypto.generators.ECKeyPairGenerator;
import org.bouncycastle.crypto.generators.FrodoKEMKeyPairGenerator;
import org.bouncycastle.crypto.generators.MLKEMKeyPairGenerator;
import org.bouncycastle.crypto.generators.X25519KeyPairGenerator;
import org.bouncycastle.crypto.kems.FrodoKEMExtractor;
import org.bouncycastle.crypto.kems.FrodoKEMGenerator;
import org.bouncycastle.crypto.kems.MLKEMExtractor;
import org.bouncycastle.crypto.kems.MLKEMGenerator;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.ECKeyGenerationParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.params.FrodoKEMKeyGenerationParameters;
import org.bouncycastle.crypto.params.FrodoKEMParameters;
import org.bouncycastle.crypto.params.FrodoKEMPrivateKeyParameters;
import org.bouncycastle.crypto.params.FrodoKEMPublicKeyParameters;
import org.bouncycastle.crypto.params.MLKEMKeyGenerationParameters;
import org.bouncycastle.crypto.params.MLKEMParameters;
import org.bouncycastle.crypto.params.MLKEMPrivateKeyParameters;
import org.bouncycastle.crypto.params.MLKEMPublicKeyParameters;
import org.bouncycastle.crypto.params.X25519KeyGenerationParameters;
import org.bouncycastle.crypto.params.X25519PublicKeyParameters;
import org.bouncycastle.pqc.crypto.hqc.HQCKEMExtractor;
import org.bouncycastle.pqc.crypto.hqc.HQCKEMGenerator;
import org.bouncycastle.pqc.crypto.hqc.HQCKeyGenerationParameters;
import org.bouncycastle.pqc.crypto.hqc.HQCKeyPairGenerator;
import org.bouncycastle.pqc.crypto.hqc.HQCParameters;
import org.bouncycastle.pqc.crypto.hqc.HQCPrivateKeyParameters;
import org.bouncycastle.pqc.crypto.hqc.HQCPublicKeyParameters;
import org.bouncycastle.pqc.legacy.bike.BIKEKEMExtractor;
import org.bouncycastle.pqc.legacy.bike.BIKEKEMGenerator;
import org.bouncycastle.pqc.legacy.bike.BIKEKeyGenerationParameters;
import org.bouncycastle.pqc.legacy.bike.BIKEKeyPairGenerator;
import org.bouncycastle.pqc.legacy.bike.BIKEParameters;
import org.bouncycastle.pqc.legacy.bike.BIKEPrivateKeyParameters;
import org.bouncycastle.pqc.legacy.bike.BIKEPublicKeyParameters;

/** One shape for BouncyCastle's key exchanges. With ECDH, the server's public key stands for the ciphertext. */
record Kem(
        AsymmetricCipherKeyPairGenerator keys,
        Function<AsymmetricKeyParameter, byte[]> encode,
        Function<AsymmetricKeyParameter, Sealed> encapsulate,
        BiFunction<AsymmetricKeyParameter, byte[], byte[]> decapsulate) {
    static final List<String> NAMES = List.of(
            "X25519", "P-256", "ML-KEM-512", "ML-KEM-768", "ML-KEM-1024", "HQC-128", "BIKE-128", "FrodoKEM-976-AES");
    private static final SecureRandom RANDOM = new SecureRandom();

    @SuppressWarnings("ArrayRecordComponent")
    record Sealed(byte[] secret, byte[] ciphertext) {}

    static Kem named(String name) {
        return switch (name) {
            case "X25519" ->
                ecdh(
                        ready(new X25519KeyPairGenerator(), new X25519KeyGenerationParameters(RANDOM)),
                        new X25519Agreement(),
                        key -> ((X25519PublicKeyParameters) key).getEncoded(),
                        X25519PublicKeyParameters::new);
            case "P-256" ->
                ecdh(
                        ready(new ECKeyPairGenerator(), new ECKeyGenerationParameters(Scheme.P256, RANDOM)),
                        new BasicRawAgreement(new ECDHBasicAgreement()),
                        key -> ((ECPublicKeyParameters) key).getQ().getEncoded(false),
                        bytes ->
                                new ECPublicKeyParameters(Scheme.P256.getCurve().decodePoint(bytes), Scheme.P256));
            case "ML-KEM-512" -> mlKem(MLKEMParameters.ml_kem_512);
            case "ML-KEM-768" -> mlKem(MLKEMParameters.ml_kem_768);
            case "ML-KEM-1024" -> mlKem(MLKEMParameters.ml_kem_1024);
            case "HQC-128" ->
                kem(
                        ready(new HQCKeyPairGenerator(), new HQCKeyGenerationParameters(RANDOM, HQCParameters.hqc128)),
                        new HQCKEMGenerator(RANDOM),
                        key -> ((HQCPublicKeyParameters) key).getEncoded(),
                        key -> new HQCKEMExtractor((HQCPrivateKeyParameters) key));
            case "BIKE-128" ->
                kem(
                        ready(
                                new BIKEKeyPairGenerator(),
                                new BIKEKeyGenerationParameters(RANDOM, BIKEParameters.bike128)),
                        new BIKEKEMGenerator(RANDOM),
                        key -> ((BIKEPublicKeyParameters) key).getEncoded(),
                        key -> new BIKEKEMExtractor((BIKEPrivateKeyParameters) key));
            case "FrodoKEM-976-AES" ->
                kem(
                        ready(
                                new FrodoKEMKeyPairGenerator(),
                                new FrodoKEMKeyGenerationParameters(RANDOM, FrodoKEMParameters.frodokem976aes)),
                        new FrodoKEMGenerator(RANDOM),
                        key -> ((FrodoKEMPublicKeyParameters) key).getEncoded(),
                        key -> new FrodoKEMExtractor((FrodoKEMPrivateKeyParameters) key));
            default ->
                throw new IllegalArgumentException("No key exchange is named " + name + ". Choose from " + NAMES + ".");
        };
    }

    static AsymmetricCipherKeyPairGenerator ready(
            AsymmetricCipherKeyPairGenerator generator, KeyGenerationParameters parameters) {
        generator.init(parameters);
        return generator;
    }

    private static Kem mlKem(MLKEMParameters parameters) {
        return kem(
                ready(new MLKEMKeyPairGenerator(), new MLKEMKeyGenerationParameters(RANDOM, parameters)),
                new MLKEMGenerator(RANDOM),
                key -> ((MLKEMPublicKeyParameters) key).getEncoded(),
                key -> new MLKEMExtractor((MLKEMPrivateKeyParameters) key));
    }

    private static Kem kem(
            AsymmetricCipherKeyPairGenerator keys,
            EncapsulatedSecretGenerator generator,
            Function<AsymmetricKeyParameter, byte[]> encode,
            Function<AsymmetricKeyParameter, EncapsulatedSecretExtractor> extractor) {
        return new Kem(
                keys,
                encode,
                key -> {
                    SecretWithEncapsulation sealed = generator.generateEncapsulated(key);
                    return new Sealed(sealed.getSecret(), sealed.getEncapsulation());
                },
                (key, ciphertext) -> extractor.apply(key).extractSecret(ciphertext));
    }

    private static Kem ecdh(
            AsymmetricCipherKeyPairGenerator keys,
            RawAgreement agreement,
            Function<AsymmetricKeyParameter, byte[]> encode,
            Function<byte[], AsymmetricKeyParameter> decode) {
        BiFunction<AsymmetricKeyParameter, byte[], byte[]> agree = (own, peer) -> {
            agreement.init(own);
            byte[] secret = new byte[agreement.getAgreementSize()];
            agreement.calculateAgreement(decode.apply(peer), secret, 0);
            return secret;
        };
        return new Kem(
                keys,
                encode,
                key -> {
                    AsymmetricCipherKeyPair own = keys.generateKeyPair();
                    return new Sealed(agree.apply(own.getPrivate(), encode.apply(key)), encode.apply(own.getPublic()));
                },
                agree);
    }
}
