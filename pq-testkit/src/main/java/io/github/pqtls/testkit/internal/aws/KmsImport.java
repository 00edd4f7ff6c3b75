package io.github.pqtls.testkit.internal.aws;

import static io.github.pqtls.testkit.internal.aws.Members.honoured;

import io.github.pqtls.testkit.internal.pki.Keys;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.spec.MGF1ParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;

/** The KMS operations that import key material. */
final class KmsImport {
    private static final Duration TOKEN_LIFE = Duration.ofDays(1);
    private static final Duration LONGEST_MATERIAL_LIFE = Duration.ofDays(365);
    private static final OAEPParameterSpec OAEP_SHA_256 =
            new OAEPParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT);

    private final KmsStore store;
    /** Seals import tokens, so that they need no storage. */
    private final byte[] tokenKey = Keys.randomBytes(KmsKey.MATERIAL_BYTES);

    KmsImport(KmsStore store) {
        this.store = store;
    }

    Map<String, Operation> operations() {
        Members parameters = honoured("KeyId", "WrappingAlgorithm", "WrappingKeySpec");
        Members material = honoured(
                        "KeyId", "ImportToken", "EncryptedKeyMaterial", "ExpirationModel", "ValidTo", "ImportType")
                .ignored("KeyMaterialDescription");
        return Map.of(
                "GetParametersForImport", new Operation(parameters, this::parametersForImport),
                "ImportKeyMaterial", new Operation(material, this::importMaterial));
    }

    private Output parametersForImport(Input in) {
        KmsKey key = store.key(in, "KeyId");
        key.checkImportable();
        in.choice("WrappingAlgorithm", "RSAES_OAEP_SHA_256");
        int bits = Integer.parseInt(
                in.choice("WrappingKeySpec", "RSA_2048", "RSA_3072", "RSA_4096").substring("RSA_".length()));
        Instant validTo = Instant.now().plus(TOKEN_LIFE);
        byte[] terms = ByteBuffer.allocate(12)
                .putInt(bits)
                .putLong(validTo.toEpochMilli())
                .array();
        return new Output()
                .with("KeyId", key.arn)
                .with("ImportToken", KmsCipher.encrypt(key.id, tokenKey, terms, Map.of()))
                .with("PublicKey", Keys.forWrapping(bits).getPublic().getEncoded())
                .with("ParametersValidTo", validTo);
    }

    private Output importMaterial(Input in) {
        KmsKey key = store.key(in, "KeyId");
        key.checkImportable();
        boolean expires = in.optionalChoice("ExpirationModel", "KEY_MATERIAL_EXPIRES", "KEY_MATERIAL_DOES_NOT_EXPIRE")
                .equals("KEY_MATERIAL_EXPIRES");
        if (expires != in.has("ValidTo")) {
            throw AwsException.validation(
                    "ValidTo is required with KEY_MATERIAL_EXPIRES, the default, and not allowed otherwise");
        }
        Instant validTo = expires ? in.time("ValidTo") : null;
        if (validTo != null && validTo.isBefore(Instant.now())) {
            throw AwsException.validation("ValidTo must be in the future");
        }
        if (validTo != null && validTo.isAfter(Instant.now().plus(LONGEST_MATERIAL_LIFE))) {
            throw AwsException.validation("ValidTo must be at most 365 days from now");
        }
        Boolean asNew = in.has("ImportType")
                ? in.choice("ImportType", "NEW_KEY_MATERIAL", "EXISTING_KEY_MATERIAL")
                        .equals("NEW_KEY_MATERIAL")
                : null;
        PrivateKey wrappingKey = wrappingKey(key, in.blob("ImportToken", 1, 6144));
        try {
            Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPPadding");
            cipher.init(Cipher.DECRYPT_MODE, wrappingKey, OAEP_SHA_256);
            key.importMaterial(cipher.doFinal(in.blob("EncryptedKeyMaterial", 1, 6144)), validTo, asNew);
        } catch (GeneralSecurityException e) {
            throw new AwsException(
                    "InvalidCiphertextException",
                    "The key material must be wrapped with the token's public key, by RSA-OAEP with SHA-256 for both the hash and MGF1");
        }
        return new Output().with("KeyId", key.arn).with("KeyMaterialId", key.materialId());
    }

    private PrivateKey wrappingKey(KmsKey key, byte[] token) {
        ByteBuffer terms;
        try {
            if (!KmsCipher.keyId(token).equals(key.id)) {
                throw KmsCipher.invalid();
            }
            terms = ByteBuffer.wrap(KmsCipher.decrypt(tokenKey, token, Map.of()));
        } catch (AwsException e) {
            throw new AwsException("InvalidImportTokenException", "The import token was not issued for " + key.arn);
        }
        int bits = terms.getInt();
        if (Instant.ofEpochMilli(terms.getLong()).isBefore(Instant.now())) {
            throw new AwsException("ExpiredImportTokenException", "The import token has expired");
        }
        return Keys.forWrapping(bits).getPrivate();
    }
}
