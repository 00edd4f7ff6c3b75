package io.github.pqtls.testkit.internal.aws;

import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Secrets Manager. */
final class SecretsManager {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9/_+=.@-]+");
    private static final int MAX_VALUE = 65_536;

    /** Each secret is here under its name and its ARN. */
    private final Map<String, Secret> secrets = new HashMap<>();

    Map<String, Function<Input, Output>> operations() {
        return Map.of(
                "CreateSecret",
                this::create,
                "PutSecretValue",
                this::put,
                "GetSecretValue",
                this::get,
                "DeleteSecret",
                this::delete);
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
            secret = new Secret(name);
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
        Secret secret = secrets.getOrDefault(id, new Secret(id));
        secrets.remove(secret.name);
        secrets.remove(secret.arn);
        return secret.identity().with("DeletionDate", Instant.now());
    }

    private Secret find(Input in) {
        Secret secret = secrets.get(in.string("SecretId", 1, 2048));
        if (secret == null) {
            throw new AwsException("ResourceNotFoundException", "Secrets Manager can't find the specified secret.");
        }
        return secret;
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
