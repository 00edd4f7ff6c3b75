package io.github.pqtls.testkit.internal.aws;

import static io.github.pqtls.testkit.internal.aws.Members.honoured;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The KMS operations that create, show, disable and delete keys. */
final class KmsLifeCycle {
    private final KmsStore store;

    KmsLifeCycle(KmsStore store) {
        this.store = store;
    }

    Map<String, Operation> operations() {
        Members create = honoured("KeySpec", "CustomerMasterKeySpec", "KeyUsage", "Origin", "Description")
                .ignored("Policy", "BypassPolicyLockoutSafetyCheck", "Tags")
                .onlyDefault("MultiRegion", "false");
        return Map.of(
                "CreateKey", new Operation(create, this::create),
                "DescribeKey", new Operation(honoured("KeyId").ignored("GrantTokens"), this::describe),
                "ListKeys", new Operation(honoured("Limit", "Marker", "ResourceOwners"), this::list),
                "EnableKey", new Operation(honoured("KeyId"), in -> setEnabled(in, true)),
                "DisableKey", new Operation(honoured("KeyId"), in -> setEnabled(in, false)),
                "ScheduleKeyDeletion", new Operation(honoured("KeyId", "PendingWindowInDays"), this::scheduleDeletion));
    }

    private Output create(Input in) {
        KeySpec spec = KeySpec.read(in, in.has("KeySpec") ? "KeySpec" : "CustomerMasterKeySpec");
        if (in.has("CustomerMasterKeySpec") && KeySpec.read(in, "CustomerMasterKeySpec") != spec) {
            throw AwsException.validation("KeySpec and CustomerMasterKeySpec differ. Give only KeySpec.");
        }
        if (!in.string("KeyUsage", 1, 64, "ENCRYPT_DECRYPT").equals(spec.usage.name())) {
            throw AwsException.validation("KeyUsage must be " + spec.usage + " for a " + spec
                    + " key in pq-testkit, which encrypts only with SYMMETRIC_DEFAULT keys and agrees on no secrets");
        }
        boolean external = in.optionalChoice("Origin", "AWS_KMS", "EXTERNAL").equals("EXTERNAL");
        if (external && spec != KeySpec.SYMMETRIC_DEFAULT) {
            throw AwsException.validation("pq-testkit cannot honour Origin EXTERNAL for a " + spec
                    + " key. Leave Origin out, or use a SYMMETRIC_DEFAULT key.");
        }
        KmsKey key = store.add(new KmsKey(spec, in.string("Description", 0, 8192, ""), external));
        return new Output().with("KeyMetadata", key.metadata());
    }

    private Output describe(Input in) {
        return new Output().with("KeyMetadata", store.keyOrAlias(in, "KeyId").metadata());
    }

    private Output list(Input in) {
        // No other account shares keys with this one.
        List<String> owners = in.list("ResourceOwners");
        List<KmsKey> keys = owners.isEmpty() || owners.contains("SELF") ? store.keys() : List.of();
        return KmsListing.page(
                in,
                in.integer("Limit", 1, 1000, 100),
                "Keys",
                keys,
                key -> new Output().with("KeyId", key.id.toString()).with("KeyArn", key.arn));
    }

    private Output setEnabled(Input in, boolean enabled) {
        store.key(in, "KeyId").setEnabled(enabled);
        return new Output();
    }

    private Output scheduleDeletion(Input in) {
        int days = in.integer("PendingWindowInDays", 7, 30, 30);
        Instant date = Instant.now().plus(Duration.ofDays(days));
        KmsKey key = store.key(in, "KeyId");
        key.scheduleDeletion(date);
        return new Output()
                .with("KeyId", key.arn)
                .with("KeyState", "PendingDeletion")
                .with("DeletionDate", date)
                .with("PendingWindowInDays", days);
    }
}
