package io.github.pqtls.testkit.internal.aws;

import static io.github.pqtls.testkit.internal.aws.Kms.cryptographic;

import io.github.pqtls.testkit.internal.pki.Keys;
import java.util.Map;

/** The KMS operations on symmetric encryption keys, and GenerateRandom. */
final class KmsEncryption {
    private static final String ALGORITHM = KeySpec.SYMMETRIC_DEFAULT.name();

    /** The members that describe one ciphertext. ReEncrypt has two sets, told apart by a prefix. */
    private record Side(String keyId, String context, String algorithm, String materialId) {
        Side(String prefix) {
            this(
                    prefix + "KeyId",
                    prefix + "EncryptionContext",
                    prefix + "EncryptionAlgorithm",
                    prefix + "KeyMaterialId");
        }
    }

    private static final Side PLAIN = new Side("");
    private static final Side SOURCE = new Side("Source");
    private static final Side DESTINATION = new Side("Destination");

    private final KmsStore store;

    KmsEncryption(KmsStore store) {
        this.store = store;
    }

    Map<String, Operation> operations() {
        String[] dataKey = {"KeyId", "EncryptionContext", "KeySpec", "NumberOfBytes"};
        return Map.of(
                "Encrypt",
                cryptographic(this::encrypt, "Plaintext", "KeyId", "EncryptionContext", "EncryptionAlgorithm"),
                "Decrypt",
                cryptographic(this::decrypt, "CiphertextBlob", "KeyId", "EncryptionContext", "EncryptionAlgorithm"),
                "ReEncrypt",
                cryptographic(
                        this::reEncrypt,
                        "CiphertextBlob",
                        SOURCE.keyId(),
                        SOURCE.context(),
                        SOURCE.algorithm(),
                        DESTINATION.keyId(),
                        DESTINATION.context(),
                        DESTINATION.algorithm()),
                "GenerateDataKey",
                cryptographic(this::generateDataKey, dataKey),
                "GenerateDataKeyWithoutPlaintext",
                cryptographic(in -> seal(in, PLAIN, newDataKey(in)), dataKey),
                "GenerateRandom",
                new Operation(Members.honoured("NumberOfBytes"), KmsEncryption::generateRandom));
    }

    private Output encrypt(Input in) {
        // Of all the answers, only this one does not name the key material.
        return seal(in, PLAIN, in.blob("Plaintext", 1, 4096))
                .with(PLAIN.algorithm(), ALGORITHM)
                .without(PLAIN.materialId());
    }

    private Output decrypt(Input in) {
        byte[] blob = in.blob("CiphertextBlob", 1, 6144);
        KmsKey key = keyOf(blob, in, PLAIN);
        return new Output()
                .with("KeyId", key.arn)
                .with(PLAIN.algorithm(), ALGORITHM)
                .with(PLAIN.materialId(), key.materialId())
                .with("Plaintext", open(key, blob, in, PLAIN));
    }

    private Output reEncrypt(Input in) {
        byte[] blob = in.blob("CiphertextBlob", 1, 6144);
        KmsKey source = keyOf(blob, in, SOURCE);
        return seal(in, DESTINATION, open(source, blob, in, SOURCE))
                .with(SOURCE.keyId(), source.arn)
                .with(SOURCE.materialId(), source.materialId())
                .with(SOURCE.algorithm(), ALGORITHM)
                .with(DESTINATION.algorithm(), ALGORITHM);
    }

    private Output generateDataKey(Input in) {
        byte[] dataKey = newDataKey(in);
        return seal(in, PLAIN, dataKey).with("Plaintext", dataKey);
    }

    private static Output generateRandom(Input in) {
        return new Output().with("Plaintext", Keys.randomBytes(in.integer("NumberOfBytes", 1, 1024)));
    }

    private static byte[] newDataKey(Input in) {
        if (in.has("KeySpec") == in.has("NumberOfBytes")) {
            throw AwsException.validation("Please specify either number of bytes or key spec.");
        }
        return Keys.randomBytes(
                in.has("NumberOfBytes")
                        ? in.integer("NumberOfBytes", 1, 1024)
                        : in.choice("KeySpec", "AES_256", "AES_128").equals("AES_256") ? 32 : 16);
    }

    private Output seal(Input in, Side side, byte[] plaintext) {
        KmsKey key = store.keyOrAlias(in, side.keyId());
        byte[] blob = KmsCipher.encrypt(key.id, material(key, in, side), plaintext, in.map(side.context()));
        return new Output()
                .with("KeyId", key.arn)
                .with(side.materialId(), key.materialId())
                .with("CiphertextBlob", blob);
    }

    private KmsKey keyOf(byte[] blob, Input in, Side side) {
        KmsKey key = store.withId(KmsCipher.keyId(blob));
        if (key == null) {
            throw KmsCipher.invalid();
        }
        if (in.has(side.keyId()) && !store.keyOrAlias(in, side.keyId()).equals(key)) {
            throw new AwsException(
                    "IncorrectKeyException",
                    "The key ID in the request does not identify a CMK that can perform this operation.");
        }
        return key;
    }

    private static byte[] open(KmsKey key, byte[] blob, Input in, Side side) {
        return KmsCipher.decrypt(material(key, in, side), blob, in.map(side.context()));
    }

    private static byte[] material(KmsKey key, Input in, Side side) {
        return key.material(KeySpec.Usage.ENCRYPT_DECRYPT, in.string(side.algorithm(), 1, 64, ALGORITHM));
    }
}
