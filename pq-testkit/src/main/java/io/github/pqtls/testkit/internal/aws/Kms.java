package io.github.pqtls.testkit.internal.aws;

import io.github.pqtls.testkit.internal.pki.Keys;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.spec.MGF1ParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.crypto.Cipher;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;

/** KMS, for symmetric keys. */
final class Kms {
    private static final String ARN_PREFIX = Aws.arn("kms", "key/");
    private static final Duration TOKEN_LIFE = Duration.ofDays(1);
    private static final OAEPParameterSpec OAEP_SHA_256 =
            new OAEPParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT);

    private final Map<String, KmsKey> keys = Collections.synchronizedMap(new LinkedHashMap<>());
    /** Seals import tokens, so that they need no storage. */
    private final byte[] tokenKey = Aws.random(KmsKey.MATERIAL_BYTES);

    Map<String, Function<Input, Output>> operations() {
        return Map.of(
                "CreateKey", this::create,
                "DescribeKey", in -> new Output().with("KeyMetadata", find(in).metadata()),
                "ListKeys", this::list,
                "Encrypt", this::encrypt,
                "Decrypt", this::decrypt,
                "GenerateDataKey", this::generateDataKey,
                "GenerateRandom",
                        in -> new Output().with("Plaintext", Aws.random(in.integer("NumberOfBytes", 1, 1024))),
                "GetParametersForImport", this::parametersForImport,
                "ImportKeyMaterial", this::importMaterial,
                "ScheduleKeyDeletion", this::scheduleDeletion);
    }

    String createKey() {
        return add(new KmsKey("", false)).arn;
    }

    private KmsKey add(KmsKey key) {
        keys.put(key.id.toString(), key);
        return key;
    }

    private KmsKey find(Input in) {
        String name = in.string("KeyId", 1, 2048);
        KmsKey key = keys.get(name.startsWith(ARN_PREFIX) ? name.substring(ARN_PREFIX.length()) : name);
        if (key == null) {
            throw new AwsException("NotFoundException", "Key '" + name + "' does not exist");
        }
        return key;
    }

    private Output create(Input in) {
        in.optionalChoice("KeySpec", KmsKey.SYMMETRIC);
        in.optionalChoice("CustomerMasterKeySpec", KmsKey.SYMMETRIC);
        in.optionalChoice("KeyUsage", "ENCRYPT_DECRYPT");
        boolean external = in.optionalChoice("Origin", "AWS_KMS", "EXTERNAL").equals("EXTERNAL");
        return new Output()
                .with(
                        "KeyMetadata",
                        add(new KmsKey(in.string("Description", 0, 8192, ""), external))
                                .metadata());
    }

    private Output list(Input in) {
        Page<KmsKey> page = Page.of(
                List.copyOf(keys.values()), in.string("Marker", 1, 1024, "0"), in.integer("Limit", 1, 1000, 100));
        if (page == null) {
            throw new AwsException("InvalidMarkerException", "The marker is not one that ListKeys returned");
        }
        return new Output()
                .with(
                        "Keys",
                        page.items().stream()
                                .map(key -> new Output()
                                        .with("KeyId", key.id.toString())
                                        .with("KeyArn", key.arn))
                                .toList())
                .with("Truncated", page.next() != null)
                .with("NextMarker", page.next());
    }

    private Output encrypt(Input in) {
        return seal(in, in.blob("Plaintext", 1, 4096)).with("EncryptionAlgorithm", algorithm(in));
    }

    private Output generateDataKey(Input in) {
        if (in.has("KeySpec") == in.has("NumberOfBytes")) {
            throw AwsException.validation("Please specify either number of bytes or key spec.");
        }
        int size = in.has("NumberOfBytes")
                ? in.integer("NumberOfBytes", 1, 1024)
                : in.choice("KeySpec", "AES_256", "AES_128").equals("AES_256") ? 32 : 16;
        byte[] dataKey = Aws.random(size);
        return seal(in, dataKey).with("Plaintext", dataKey);
    }

    private Output seal(Input in, byte[] plaintext) {
        KmsKey key = find(in);
        byte[] blob = KmsCipher.encrypt(key.id, key.material(), plaintext, in.map("EncryptionContext"));
        return new Output().with("KeyId", key.arn).with("CiphertextBlob", blob);
    }

    private Output decrypt(Input in) {
        byte[] blob = in.blob("CiphertextBlob", 1, 6144);
        KmsKey key = keys.get(KmsCipher.keyId(blob).toString());
        if (key == null) {
            throw KmsCipher.invalid();
        }
        if (in.has("KeyId") && !find(in).equals(key)) {
            throw new AwsException(
                    "IncorrectKeyException",
                    "The key ID in the request does not identify a CMK that can perform this operation.");
        }
        return new Output()
                .with("KeyId", key.arn)
                .with("EncryptionAlgorithm", algorithm(in))
                .with("Plaintext", KmsCipher.decrypt(key.material(), blob, in.map("EncryptionContext")));
    }

    private static String algorithm(Input in) {
        if (!in.string("EncryptionAlgorithm", 1, 64, KmsKey.SYMMETRIC).equals(KmsKey.SYMMETRIC)) {
            throw new AwsException(
                    "InvalidKeyUsageException", "A symmetric key takes only the algorithm " + KmsKey.SYMMETRIC);
        }
        return KmsKey.SYMMETRIC;
    }

    private Output parametersForImport(Input in) {
        KmsKey key = find(in);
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
        KmsKey key = find(in);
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
        PrivateKey wrappingKey = wrappingKey(key, in.blob("ImportToken", 1, 6144));
        try {
            Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPPadding");
            cipher.init(Cipher.DECRYPT_MODE, wrappingKey, OAEP_SHA_256);
            key.importMaterial(cipher.doFinal(in.blob("EncryptedKeyMaterial", 1, 6144)), validTo);
        } catch (GeneralSecurityException e) {
            throw new AwsException(
                    "InvalidCiphertextException",
                    "The key material must be wrapped with the token's public key, by RSA-OAEP with SHA-256 for both the hash and MGF1");
        }
        return new Output().with("KeyId", key.arn);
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

    private Output scheduleDeletion(Input in) {
        int days = in.integer("PendingWindowInDays", 7, 30, 30);
        Instant date = Instant.now().plus(Duration.ofDays(days));
        KmsKey key = find(in);
        key.scheduleDeletion(date);
        return new Output()
                .with("KeyId", key.arn)
                .with("KeyState", "PendingDeletion")
                .with("DeletionDate", date)
                .with("PendingWindowInDays", days);
    }
}
