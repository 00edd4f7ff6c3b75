package io.github.pqtls.testkit.internal.aws;

import io.github.pqtls.testkit.internal.pki.BouncyCastleJars;
import io.github.pqtls.testkit.internal.pki.Keys;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.DigestInfo;

/** One of KMS's signing algorithms as a JCA signature, with the bytes that it is to be fed. */
final class KmsSigner {
    private static final int MU_BYTES = 64;

    private final Signature signature;
    private final byte[] input;

    private KmsSigner(Signature signature, byte[] input) {
        this.signature = signature;
        this.input = input;
    }

    /** The algorithm is one of {@link KeySpec#algorithms()}. A hashed message is a digest, or ML-DSA's mu. */
    static KmsSigner of(String algorithm, byte[] message, boolean hashed) {
        try {
            return algorithm.startsWith("ML_DSA") ? mlDsa(message, hashed) : classical(algorithm, message, hashed);
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    byte[] sign(PrivateKey key) {
        try {
            signature.initSign(key);
            signature.update(input);
            return signature.sign();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    boolean verify(PublicKey key, byte[] claimed) {
        try {
            signature.initVerify(key);
            signature.update(input);
            return signature.verify(claimed);
        } catch (SignatureException malformed) {
            return false;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static KmsSigner mlDsa(byte[] message, boolean isMu) {
        if (isMu && message.length != MU_BYTES) {
            throw AwsException.validation(
                    "An EXTERNAL_MU message must be " + MU_BYTES + " bytes, but is " + message.length);
        }
        String name = isMu ? "ML-DSA-EXTERNAL-MU" : "ML-DSA";
        return new KmsSigner(
                BouncyCastleJars.needed(name, () -> Signature.getInstance(name, Keys.bouncyCastle())), message);
    }

    /** Always signs a digest, so that RAW and DIGEST cannot drift apart. */
    private static KmsSigner classical(String algorithm, byte[] message, boolean isDigest)
            throws GeneralSecurityException, IOException {
        String hashName = "SHA-" + algorithm.substring(algorithm.lastIndexOf('_') + 1);
        MessageDigest hash = MessageDigest.getInstance(hashName);
        byte[] digest = isDigest ? message : hash.digest(message);
        if (digest.length != hash.getDigestLength()) {
            throw AwsException.validation("Digest is invalid length for algorithm " + algorithm + ". It must be "
                    + hash.getDigestLength() + " bytes, but is " + digest.length + ".");
        }
        if (algorithm.startsWith("ECDSA")) {
            return new KmsSigner(Signature.getInstance("NONEwithECDSA"), digest);
        }
        if (algorithm.startsWith("RSASSA_PSS")) {
            // The JDK's PSS cannot start from a digest.
            Signature pss = Signature.getInstance("NONEwithRSASSA-PSS", Keys.bouncyCastle());
            pss.setParameter(new PSSParameterSpec(
                    hashName,
                    "MGF1",
                    new MGF1ParameterSpec(hashName),
                    digest.length,
                    PSSParameterSpec.TRAILER_FIELD_BC));
            return new KmsSigner(pss, digest);
        }
        DigestInfo info = new DigestInfo(new AlgorithmIdentifier(identifier(hashName), DERNull.INSTANCE), digest);
        return new KmsSigner(Signature.getInstance("NONEwithRSA"), info.getEncoded(ASN1Encoding.DER));
    }

    private static ASN1ObjectIdentifier identifier(String hashName) {
        return switch (hashName) {
            case "SHA-256" -> NISTObjectIdentifiers.id_sha256;
            case "SHA-384" -> NISTObjectIdentifiers.id_sha384;
            default -> NISTObjectIdentifiers.id_sha512;
        };
    }
}
