package io.github.pqtls.testkit.internal.aws;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.testkit.internal.pki.Keys;
import java.security.KeyPair;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A KMS key and its life cycle. */
final class KmsKey {
    static final int MATERIAL_BYTES = 32;

    final UUID id = UUID.randomUUID();
    final String arn = Aws.arn("kms", "key/" + id);
    final KeySpec spec;
    private final Instant created = Instant.now();
    private final String description;
    private final boolean external;
    private final @Nullable KeyPair pair;
    private final String materialId = HexFormat.of().formatHex(Keys.randomBytes(32));
    private byte @Nullable [] material;
    private boolean disabled;
    private @Nullable Instant validTo;
    private @Nullable Instant deletionDate;

    KmsKey(KeySpec spec, String description, boolean external) {
        this.spec = spec;
        this.description = description;
        this.external = external;
        this.pair = spec.usage == KeySpec.Usage.SIGN_VERIFY ? spec.newPair() : null;
        this.material = external || pair != null ? null : Keys.randomBytes(spec.size / 8);
    }

    /** The secret of an encryption or HMAC key, if the key may be used so. */
    synchronized byte[] material(KeySpec.Usage usage, String algorithm) {
        checkUse(usage, algorithm);
        return requireNonNull(material);
    }

    /** The pair of a signing key, if the key may be used so. */
    synchronized KeyPair pair(String algorithm) {
        checkUse(KeySpec.Usage.SIGN_VERIFY, algorithm);
        return requireNonNull(pair);
    }

    /** Only symmetric encryption keys have one. It never changes, since keys do not rotate here. */
    synchronized @Nullable String materialId() {
        return spec == KeySpec.SYMMETRIC_DEFAULT && material != null ? materialId : null;
    }

    synchronized Output publicKey() {
        checkEnabled();
        if (pair == null) {
            throw new AwsException(
                    "UnsupportedOperationException", arn + " is a " + spec + " key, which has no public key.");
        }
        return kind().with("KeyId", arn).with("PublicKey", pair.getPublic().getEncoded());
    }

    synchronized void setEnabled(boolean enabled) {
        checkNotPending();
        disabled = !enabled;
    }

    synchronized void checkImportable() {
        if (!external) {
            throw new AwsException(
                    "UnsupportedOperationException", arn + " origin is AWS_KMS which is not valid for this operation.");
        }
        checkNotDeleted();
    }

    /** {@code asNew} is what the request says of the material, or null if it says nothing. */
    synchronized void importMaterial(byte[] imported, @Nullable Instant expiry, @Nullable Boolean asNew) {
        checkImportable();
        if (imported.length != MATERIAL_BYTES) {
            throw incorrect("The key material must be " + MATERIAL_BYTES + " bytes, but is " + imported.length);
        }
        if (Boolean.TRUE.equals(asNew) && material != null) {
            throw AwsException.validation("pq-testkit cannot honour ImportType NEW_KEY_MATERIAL for " + arn
                    + ", because it does not rotate keys. Import the material into a new key.");
        }
        if (Boolean.FALSE.equals(asNew) && material == null) {
            throw incorrect(arn + " has had no key material yet, so ImportType must be NEW_KEY_MATERIAL");
        }
        if (material != null && !MessageDigest.isEqual(material, imported)) {
            throw incorrect("The key material differs from that first imported into " + arn);
        }
        // An import that ends PendingImport always leads to Enabled.
        disabled &= hasMaterial();
        material = imported;
        validTo = expiry;
    }

    synchronized void scheduleDeletion(Instant date) {
        checkNotDeleted();
        deletionDate = date;
    }

    synchronized String state() {
        if (deletionDate != null) {
            return "PendingDeletion";
        }
        return !hasMaterial() ? "PendingImport" : disabled ? "Disabled" : "Enabled";
    }

    synchronized Output metadata() {
        String state = state();
        String expiration = validTo == null ? "KEY_MATERIAL_DOES_NOT_EXPIRE" : "KEY_MATERIAL_EXPIRES";
        return kind().with("AWSAccountId", Aws.ACCOUNT)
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
                .with("CurrentKeyMaterialId", materialId())
                .with("KeyManager", "CUSTOMER")
                .with("MultiRegion", false);
    }

    synchronized void checkNotDeleted() {
        if (deletionDate != null) {
            throw new AwsException("KMSInvalidStateException", arn + " is pending deletion.");
        }
    }

    private Output kind() {
        return new Output()
                .with("KeySpec", spec.name())
                .with("CustomerMasterKeySpec", spec.isMlDsa() ? null : spec.name())
                .with("KeyUsage", spec.usage.name())
                .with(spec.usage.member, spec.algorithms());
    }

    private void checkUse(KeySpec.Usage usage, String algorithm) {
        checkEnabled();
        if (spec.usage != usage) {
            throw new AwsException(
                    "InvalidKeyUsageException",
                    arn + " key usage is " + spec.usage + ", but this operation needs " + usage + ".");
        }
        if (!spec.algorithms().contains(algorithm)) {
            throw new AwsException(
                    "InvalidKeyUsageException", "A " + spec + " key takes only the algorithms " + spec.algorithms());
        }
    }

    private void checkEnabled() {
        checkNotPending();
        if (disabled) {
            throw new AwsException("DisabledException", arn + " is disabled.");
        }
    }

    private void checkNotPending() {
        checkNotDeleted();
        if (!hasMaterial()) {
            throw new AwsException("KMSInvalidStateException", arn + " is pending import.");
        }
    }

    private boolean hasMaterial() {
        return pair != null
                || (material != null && (validTo == null || Instant.now().isBefore(validTo)));
    }

    private static AwsException incorrect(String message) {
        return new AwsException("IncorrectKeyMaterialException", message);
    }
}
