package io.github.pqtls.bench.jmh;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.Function;
import org.bouncycastle.crypto.AsymmetricCipherKeyPairGenerator;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.CryptoException;
import org.bouncycastle.crypto.Signer;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.engines.RSABlindedEngine;
import org.bouncycastle.crypto.generators.ECKeyPairGenerator;
import org.bouncycastle.crypto.generators.MLDSAKeyPairGenerator;
import org.bouncycastle.crypto.generators.RSAKeyPairGenerator;
import org.bouncycastle.crypto.generators.SLHDSAKeyPairGenerator;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECKeyGenerationParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.params.MLDSAKeyGenerationParameters;
import org.bouncycastle.crypto.params.MLDSAParameters;
import org.bouncycastle.crypto.params.MLDSAPublicKeyParameters;
import org.bouncycastle.crypto.params.RSAKeyGenerationParameters;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.params.SLHDSAKeyGenerationParameters;
import org.bouncycastle.crypto.params.SLHDSAParameters;
import org.bouncycastle.crypto.params.SLHDSAPublicKeyParameters;
import org.bouncycastle.crypto.signers.DSADigestSigner;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.MLDSASigner;
import org.bouncycastle.crypto.signers.PSSSigner;
import org.bouncycastle.crypto.signers.SLHDSASigner;
import org.bouncycastle.pqc.crypto.MessageSigner;
import org.bouncycastle.pqc.crypto.falcon.FalconKeyGenerationParameters;
import org.bouncycastle.pqc.crypto.falcon.FalconKeyPairGenerator;
import org.bouncycastle.pqc.crypto.falcon.FalconParameters;
import org.bouncycastle.pqc.crypto.falcon.FalconPublicKeyParameters;
import org.bouncycastle.pqc.crypto.falcon.FalconSigner;
import org.bouncycastle.util.BigIntegers;

/** One shape for BouncyCastle's signature schemes. */
record Scheme(
        AsymmetricCipherKeyPairGenerator keys, Function<AsymmetricKeyParameter, byte[]> encode, MessageSigner signer) {
    static final List<String> NAMES =
            List.of("ECDSA-P256", "RSA-2048-PSS", "ML-DSA-44", "ML-DSA-65", "Falcon-512", "SLH-DSA-SHA2-128f");
    static final ECDomainParameters P256 = new ECDomainParameters(CustomNamedCurves.getByName("P-256"));
    static final SecureRandom RANDOM = new SecureRandom();

    static Scheme named(String name) {
        return switch (name) {
            case "ECDSA-P256" ->
                new Scheme(
                        Kem.ready(new ECKeyPairGenerator(), new ECKeyGenerationParameters(P256, RANDOM)),
                        key -> ((ECPublicKeyParameters) key).getQ().getEncoded(false),
                        new Whole(new DSADigestSigner(new ECDSASigner(), new SHA256Digest())));
            case "RSA-2048-PSS" ->
                new Scheme(
                        Kem.ready(
                                new RSAKeyPairGenerator(),
                                new RSAKeyGenerationParameters(BigInteger.valueOf(65537), RANDOM, 2048, 112)),
                        key -> BigIntegers.asUnsignedByteArray(((RSAKeyParameters) key).getModulus()),
                        new Whole(new PSSSigner(new RSABlindedEngine(), new SHA256Digest(), 32)));
            case "ML-DSA-44" -> mlDsa(MLDSAParameters.ml_dsa_44);
            case "ML-DSA-65" -> mlDsa(MLDSAParameters.ml_dsa_65);
            case "Falcon-512" ->
                new Scheme(
                        Kem.ready(
                                new FalconKeyPairGenerator(),
                                new FalconKeyGenerationParameters(RANDOM, FalconParameters.falcon_512)),
                        key -> ((FalconPublicKeyParameters) key).getH(),
                        new FalconSigner());
            case "SLH-DSA-SHA2-128f" ->
                new Scheme(
                        Kem.ready(
                                new SLHDSAKeyPairGenerator(),
                                new SLHDSAKeyGenerationParameters(RANDOM, SLHDSAParameters.sha2_128f)),
                        key -> ((SLHDSAPublicKeyParameters) key).getEncoded(),
                        new SLHDSASigner());
            default ->
                throw new IllegalArgumentException(
                        "No signature scheme is named " + name + ". Choose from " + NAMES + ".");
        };
    }

    private static Scheme mlDsa(MLDSAParameters parameters) {
        return new Scheme(
                Kem.ready(new MLDSAKeyPairGenerator(), new MLDSAKeyGenerationParameters(RANDOM, parameters)),
                key -> ((MLDSAPublicKeyParameters) key).getEncoded(),
                new Whole(new MLDSASigner()));
    }

    /** Gives a streaming signer its message whole. */
    private record Whole(Signer signer) implements MessageSigner {
        @Override
        public void init(boolean forSigning, CipherParameters key) {
            signer.init(forSigning, key);
        }

        @Override
        public byte[] generateSignature(byte[] message) {
            signer.update(message, 0, message.length);
            try {
                return signer.generateSignature();
            } catch (CryptoException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public boolean verifySignature(byte[] message, byte[] signature) {
            signer.update(message, 0, message.length);
            return signer.verifySignature(signature);
        }
    }
}
