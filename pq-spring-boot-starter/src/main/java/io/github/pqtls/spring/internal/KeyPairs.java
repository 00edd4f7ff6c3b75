package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.tls.ClientIdentity;
import java.security.GeneralSecurityException;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.RSAKey;
import java.util.Objects;
import javax.net.ssl.KeyManager;

/** A certificate and its key are two files, and Spring may reload between the writes of the two. */
final class KeyPairs {
    private KeyPairs() {}

    static void check(KeyManager manager) {
        for (ClientIdentity.Key key : Objects.requireNonNull(
                        ClientIdentity.from(new KeyManager[] {manager}, "The bundle"))
                .keys()) {
            if (key.exportable() && !fit(key.privateKey(), key.chain().get(0).getPublicKey())) {
                throw new IllegalStateException("its private key does not belong to the certificate of "
                        + key.chain().get(0).getSubjectX500Principal());
            }
        }
    }

    private static boolean fit(PrivateKey secret, PublicKey known) {
        if (secret instanceof RSAKey rsa) {
            return known instanceof RSAKey other && rsa.getModulus().equals(other.getModulus());
        }
        try {
            Signature signature = Signature.getInstance(
                    secret.getAlgorithm().equals("EC") ? "SHA256withECDSA" : secret.getAlgorithm());
            signature.initSign(secret);
            byte[] signed = signature.sign();
            signature.initVerify(known);
            return signature.verify(signed);
        } catch (NoSuchAlgorithmException e) {
            // Only an engine's own library has it, as with ML-DSA on JDK 17.
            return true;
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
