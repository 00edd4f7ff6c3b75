package io.github.pqtls.testkit.internal.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.testkit.internal.pki.Keys;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.UUID;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The ciphertext blob: key ID, nonce, then AES-GCM over the plaintext with the ID and context authenticated. */
final class KmsCipher {
    private static final int ID = 16;
    private static final int NONCE = 12;
    private static final int TAG = 16;
    private static final int HEADER = ID + NONCE;

    private KmsCipher() {}

    static byte[] encrypt(UUID keyId, byte[] material, byte[] plaintext, Map<String, String> context) {
        ByteBuffer blob = ByteBuffer.allocate(HEADER + plaintext.length + TAG)
                .putLong(keyId.getMostSignificantBits())
                .putLong(keyId.getLeastSignificantBits())
                .put(Keys.randomBytes(NONCE));
        try {
            return blob.put(cipher(Cipher.ENCRYPT_MODE, material, blob.array(), context)
                            .doFinal(plaintext))
                    .array();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static UUID keyId(byte[] blob) {
        if (blob.length < HEADER + TAG) {
            throw invalid();
        }
        ByteBuffer header = ByteBuffer.wrap(blob);
        return new UUID(header.getLong(), header.getLong());
    }

    static byte[] decrypt(byte[] material, byte[] blob, Map<String, String> context) {
        try {
            return cipher(Cipher.DECRYPT_MODE, material, blob, context).doFinal(blob, HEADER, blob.length - HEADER);
        } catch (AEADBadTagException e) {
            throw invalid();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static AwsException invalid() {
        return new AwsException(
                "InvalidCiphertextException",
                "The ciphertext is damaged, is not from this endpoint, or has another encryption context");
    }

    /** The context must be sorted, so that the order of its pairs in the request does not matter. */
    private static Cipher cipher(int mode, byte[] material, byte[] blob, Map<String, String> context)
            throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(material, "AES"), new GCMParameterSpec(8 * TAG, blob, ID, NONCE));
        cipher.updateAAD(blob, 0, ID);
        context.forEach((key, value) ->
                cipher.updateAAD((key.length() + ":" + key + value.length() + ":" + value).getBytes(UTF_8)));
        return cipher;
    }
}
