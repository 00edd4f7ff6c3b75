package io.github.pqtls.testkit.internal.aws;

import static java.util.Objects.requireNonNull;

import java.security.MessageDigest;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A symmetric KMS key and its life cycle. */
final class KmsKey {
    static final String SYMMETRIC = "SYMMETRIC_DEFAULT";
    static final int MATERIAL_BYTES = 32;

    final UUID id = UUID.randomUUID();
    final String arn = Aws.arn("kms", "key/" + id);
    final Instant created = Instant.now();
    private final String description;
    private final boolean external;
    private byte @Nullable [] material;
    private @Nullable Instant validTo;
    private @Nullable Instant deletionDate;

    KmsKey(String description, boolean external) {
        this.description = description;
        this.external = external;
        this.material = external ? null : Aws.random(MATERIAL_BYTES);
    }

    synchronized byte[] material() {
        checkNotDeleted();
        if (!hasMaterial()) {
            throw new AwsException("KMSInvalidStateException", arn + " is pending import.");
        }
        return requireNonNull(material);
    }

    synchronized void checkImportable() {
        if (!external) {
            throw new AwsException(
                    "UnsupportedOperationException", arn + " origin is AWS_KMS which is not valid for this operation.");
        }
        checkNotDeleted();
    }

    synchronized void importMaterial(byte[] imported, @Nullable Instant expiry) {
        checkImportable();
        if (imported.length != MATERIAL_BYTES) {
            throw new AwsException(
                    "IncorrectKeyMaterialException",
                    "The key material must be " + MATERIAL_BYTES + " bytes, but is " + imported.length);
        }
        if (material != null && !MessageDigest.isEqual(material, imported)) {
            throw new AwsException(
                    "IncorrectKeyMaterialException", "The key material differs from that first imported into " + arn);
        }
        material = imported;
        validTo = expiry;
    }

    synchronized void scheduleDeletion(Instant date) {
        checkNotDeleted();
        deletionDate = date;
    }

    synchronized Output metadata() {
        String state = deletionDate != null ? "PendingDeletion" : hasMaterial() ? "Enabled" : "PendingImport";
        String expiration = validTo == null ? "KEY_MATERIAL_DOES_NOT_EXPIRE" : "KEY_MATERIAL_EXPIRES";
        return new Output()
                .with("AWSAccountId", Aws.ACCOUNT)
                .with("KeyId", id.toString())
                .with("Arn", arn)
                .with("CreationDate", created)
                .with("Description", description)
                .with("Enabled", state.equals("Enabled"))
                .with("KeyState", state)
                .with("DeletionDate", deletionDate)
                .with("Origin", external ? "EXTERNAL" : "AWS_KMS")
                .with("ExpirationModel", external && hasMaterial() ? expiration : null)
                .with("ValidTo", hasMaterial() ? validTo : null)
                .with("KeyManager", "CUSTOMER")
                .with("KeyUsage", "ENCRYPT_DECRYPT")
                .with("KeySpec", SYMMETRIC)
                .with("EncryptionAlgorithms", List.of(SYMMETRIC))
                .with("MultiRegion", false);
    }

    private boolean hasMaterial() {
        return material != null && (validTo == null || Instant.now().isBefore(validTo));
    }

    private void checkNotDeleted() {
        if (deletionDate != null) {
            throw new AwsException("KMSInvalidStateException", arn + " is pending deletion.");
        }
    }
}
