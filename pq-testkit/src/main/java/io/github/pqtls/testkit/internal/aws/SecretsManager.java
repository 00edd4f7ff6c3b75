package io.github.pqtls.testkit.internal.aws;

import static io.github.pqtls.testkit.internal.aws.Members.honoured;
import static java.util.Objects.requireNonNullElseGet;

import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Secrets Manager. */
final class SecretsManager {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9/_+=.@-]+");
    private static final int MAX_VALUE = 65_536;

    /** Each secret is here under its name and its ARN. */
    private final Map<String, Secret> secrets = new HashMap<>();

    private final KmsStore keys;

    SecretsManager(KmsStore keys) {
        this.keys = keys;
    }

    Map<String, Operation> operations() {
        Members create = honoured("Name", "ClientRequestToken", "SecretString", "SecretBinary", "KmsKeyId")
                .ignored("Description", "Tags", "Type", "ForceOverwriteReplicaSecret");
        Members put = honoured("SecretId", "ClientRequestToken", "SecretString", "SecretBinary", "VersionStages")
                .ignored("RotationToken");
        Members delete = honoured("SecretId", "RecoveryWindowInDays", "ForceDeleteWithoutRecovery");
        return Map.of(
                "CreateSecret", new Operation(create, this::create),
                "PutSecretValue", new Operation(put, this::put),
                "GetSecretValue", new Operation(honoured("SecretId", "VersionId", "VersionStage"), this::get),
                "DeleteSecret", new Operation(delete, this::delete));
    }

    private synchronized Output create(Input in) {
        String name = in.string("Name", 1, 512);
        if (!NAME.matcher(name).matches()) {
            throw AwsException.validation(
                    "Invalid name. Must be a valid name containing alphanumeric characters, or any of the following: -/_+=.@");
        }
        Secret.Value value = value(in);
        String versionId = versionId(in);
        Secret secret = secrets.get(name);
        if (secret == null) {
            // A key that this endpoint does not have is taken to be a working one elsewhere.
            secret = new Secret(name, keys.named(in.string("KmsKeyId", 0, 2048, "")));
            if (value != null) {
                // Now, so that a refusal does not leave the name taken.
                secret.checkKey("EncryptionFailure");
            }
            secrets.put(name, secret);
            secrets.put(secret.arn, secret);
        } else if (!usable(secret).holds(versionId, value)) {
            throw new AwsException(
                    "ResourceExistsException", "The operation failed because the secret " + name + " already exists.");
        }
        return value == null ? secret.identity() : secret.put(versionId, value, List.of());
    }

    private synchronized Output put(Input in) {
        Secret.Value value = value(in);
        if (value == null) {
            throw new AwsException("InvalidRequestException", "You must provide either SecretString or SecretBinary.");
        }
        return usable(find(in)).put(versionId(in), value, in.list("VersionStages"));
    }

    private synchronized Output get(Input in) {
        return usable(find(in))
                .get(
                        in.has("VersionId") ? in.string("VersionId", 32, 64) : null,
                        in.has("VersionStage") ? in.string("VersionStage", 1, 256) : null);
    }

    private synchronized Output delete(Input in) {
        boolean force = in.flag("ForceDeleteWithoutRecovery");
        int days = in.integer("RecoveryWindowInDays", Integer.MIN_VALUE, Integer.MAX_VALUE, 30);
        if (days < 7 || days > 30 || (force && in.has("RecoveryWindowInDays"))) {
            throw new AwsException(
                    "InvalidParameterException",
                    "Give a RecoveryWindowInDays from 7 to 30, or ForceDeleteWithoutRecovery, but not both.");
        }
        if (!force) {
            Secret secret = find(in);
            secret.markedForDeletion = true;
            return secret.identity().with("DeletionDate", Instant.now().plus(Duration.ofDays(days)));
        }
        // As in AWS, a forced deletion of a secret that does not exist is no error.
        String id = in.string("SecretId", 1, 2048);
        Secret secret = requireNonNullElseGet(withId(id), () -> new Secret(id, null));
        secrets.remove(secret.name);
        secrets.remove(secret.arn);
        return secret.identity().with("DeletionDate", Instant.now());
    }

    private Secret find(Input in) {
        Secret secret = withId(in.string("SecretId", 1, 2048));
        if (secret == null) {
            throw new AwsException("ResourceNotFoundException", "Secrets Manager can't find the specified secret.");
        }
        return secret;
    }

    /** By name, by ARN, or by an ARN that lacks its random suffix. */
    private @Nullable Secret withId(String id) {
        Secret secret = secrets.get(id);
        if (secret != null || !id.startsWith(Secret.ARN_PREFIX)) {
            return secret;
        }
        String name = id.substring(Secret.ARN_PREFIX.length());
        return NAME.matcher(name).matches() ? secrets.get(name) : null;
    }

    private static Secret usable(Secret secret) {
        if (secret.markedForDeletion) {
            throw new AwsException(
                    "InvalidRequestException",
                    "You can't perform this operation on the secret because it was marked for deletion.");
        }
        return secret;
    }

    private static String versionId(Input in) {
        return in.string("ClientRequestToken", 32, 64, UUID.randomUUID().toString());
    }

    private static Secret.@Nullable Value value(Input in) {
        if (in.has("SecretString") && in.has("SecretBinary")) {
            throw new AwsException(
                    "InvalidParameterException",
                    "You can't specify both a binary secret value and a string secret value in the same secret.");
        }
        if (in.has("SecretBinary")) {
            return new Secret.Value(null, Base64.getEncoder().encodeToString(in.blob("SecretBinary", 1, MAX_VALUE)));
        }
        return in.has("SecretString") ? new Secret.Value(in.string("SecretString", 1, MAX_VALUE), null) : null;
    }
}
