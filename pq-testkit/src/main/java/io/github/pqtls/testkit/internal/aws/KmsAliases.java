package io.github.pqtls.testkit.internal.aws;

import static io.github.pqtls.testkit.internal.aws.Members.honoured;

import io.github.pqtls.testkit.internal.aws.KmsStore.Alias;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The KMS operations that manage aliases. */
final class KmsAliases {
    private static final Pattern NAME = Pattern.compile("alias/(?!aws/)[A-Za-z0-9/_-]+");

    private final KmsStore store;

    KmsAliases(KmsStore store) {
        this.store = store;
    }

    Map<String, Operation> operations() {
        return Map.of(
                "CreateAlias", new Operation(honoured("AliasName", "TargetKeyId"), this::create),
                "UpdateAlias", new Operation(honoured("AliasName", "TargetKeyId"), this::update),
                "DeleteAlias", new Operation(honoured("AliasName"), this::delete),
                "ListAliases", new Operation(honoured("KeyId", "Limit", "Marker"), this::list));
    }

    private Output create(Input in) {
        String name = name(in);
        if (!NAME.matcher(name).matches()) {
            throw new AwsException(
                    "InvalidAliasNameException",
                    "AliasName must be alias/ followed by letters, digits, /, _ and -, and must not start with alias/aws/");
        }
        Instant now = Instant.now();
        store.add(new Alias(name, target(in), now, now));
        return new Output();
    }

    private Output update(Input in) {
        KmsKey target = target(in);
        store.updateAlias(name(in), alias -> {
            KeySpec.Usage usage = alias.target().spec.usage;
            if (target.spec.usage != usage) {
                throw AwsException.validation(alias.name() + " can move only to another key whose usage is " + usage
                        + ". Delete the alias and create it again.");
            }
            return new Alias(alias.name(), target, alias.created(), Instant.now());
        });
        return new Output();
    }

    private Output delete(Input in) {
        store.removeAlias(name(in));
        return new Output();
    }

    private Output list(Input in) {
        KmsKey only = in.has("KeyId") ? store.key(in, "KeyId") : null;
        List<Alias> aliases = store.aliases().stream()
                .filter(alias -> only == null || alias.target().equals(only))
                .toList();
        return KmsListing.page(in, in.integer("Limit", 1, 1000, 50), "Aliases", aliases, KmsAliases::entry);
    }

    private static Output entry(Alias alias) {
        return new Output()
                .with("AliasName", alias.name())
                .with("AliasArn", Aws.arn("kms", alias.name()))
                .with("TargetKeyId", alias.target().id.toString())
                .with("CreationDate", alias.created())
                .with("LastUpdatedDate", alias.updated());
    }

    private static String name(Input in) {
        return in.string("AliasName", 1, 256);
    }

    private KmsKey target(Input in) {
        if (KmsStore.isAlias(in.string("TargetKeyId", 1, 2048))) {
            throw AwsException.validation("Aliases must refer to keys, not aliases. Give the key's ID or ARN.");
        }
        KmsKey key = store.key(in, "TargetKeyId");
        key.checkNotDeleted();
        return key;
    }
}
