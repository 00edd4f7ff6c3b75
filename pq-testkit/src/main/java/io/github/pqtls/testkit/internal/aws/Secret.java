package io.github.pqtls.testkit.internal.aws;

import io.github.pqtls.testkit.internal.pki.Keys;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A secret's versions, and the stages that point at them. Its service guards it. */
final class Secret {
    static final String ARN_PREFIX = Aws.arn("secretsmanager", "secret:");
    static final String CURRENT = "AWSCURRENT";
    private static final String PREVIOUS = "AWSPREVIOUS";
    private static final int MAX_VERSIONS = 100;

    /** Exactly one of the two is set. */
    record Value(@Nullable String text, @Nullable String base64) {}

    private record Version(Value value, Instant created) {}

    final String name;
    final String arn;
    boolean markedForDeletion;
    private final @Nullable KmsKey key;
    private final Map<String, Version> versions = new LinkedHashMap<>();
    private final Map<String, String> versionByStage = new TreeMap<>();

    Secret(String name, @Nullable KmsKey key) {
        this.name = name;
        this.arn = ARN_PREFIX + name + "-" + HexFormat.of().formatHex(Keys.randomBytes(3));
        this.key = key;
    }

    /** Values are not encrypted, but they are out of reach whenever their KMS key could not be used. */
    void checkKey(String errorCode) {
        try {
            if (key != null) {
                key.material(KeySpec.Usage.ENCRYPT_DECRYPT, KeySpec.SYMMETRIC_DEFAULT.name());
            }
        } catch (AwsException e) {
            throw new AwsException(errorCode, "Secrets Manager can't use the secret's KMS key: " + e.getMessage());
        }
    }

    Output identity() {
        return new Output().with("ARN", arn).with("Name", name);
    }

    boolean holds(String versionId, @Nullable Value value) {
        Version version = versions.get(versionId);
        return version != null && version.value().equals(value);
    }

    /** Repeating a call changes nothing, so that the SDK can retry it. */
    Output put(String versionId, Value value, List<String> stages) {
        if (!holds(versionId, value)) {
            if (versions.containsKey(versionId)) {
                throw new AwsException(
                        "ResourceExistsException",
                        "You can't modify an existing version, you can only create a new version.");
            }
            checkKey("EncryptionFailure");
            versions.put(versionId, new Version(value, Instant.now()));
            stages.forEach(stage -> move(stage, versionId));
            if (stages.isEmpty() || !versionByStage.containsKey(CURRENT)) {
                move(CURRENT, versionId);
            }
            if (versions.size() > MAX_VERSIONS) {
                versions.keySet().stream()
                        .filter(id -> !versionByStage.containsValue(id))
                        .findFirst()
                        .ifPresent(versions::remove);
            }
        }
        return describe(versionId);
    }

    Output get(@Nullable String versionId, @Nullable String stage) {
        String id = versionId != null ? versionId : versionByStage.get(stage != null ? stage : CURRENT);
        Version version = versions.get(id);
        if (id == null || version == null || (stage != null && !id.equals(versionByStage.get(stage)))) {
            throw new AwsException(
                    "ResourceNotFoundException", "Secrets Manager can't find the specified secret value.");
        }
        checkKey("DecryptionFailure");
        return describe(id)
                .with("SecretString", version.value().text())
                .with("SecretBinary", version.value().base64())
                .with("CreatedDate", version.created());
    }

    private void move(String stage, String versionId) {
        String before = versionByStage.put(stage, versionId);
        if (stage.equals(CURRENT) && before != null && !before.equals(versionId)) {
            versionByStage.put(PREVIOUS, before);
        }
    }

    private Output describe(String versionId) {
        return identity()
                .with("VersionId", versionId)
                .with(
                        "VersionStages",
                        versionByStage.keySet().stream()
                                .filter(stage -> versionId.equals(versionByStage.get(stage)))
                                .toList());
    }
}
