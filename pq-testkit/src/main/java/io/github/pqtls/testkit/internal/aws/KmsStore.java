package io.github.pqtls.testkit.internal.aws;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An endpoint's KMS keys and aliases, and the names by which a request finds them. */
final class KmsStore {
    static final String ALIAS = "alias/";

    private static final String ARN = Aws.arn("kms", "");
    private static final String KEY_ARN = ARN + "key/";

    record Alias(String name, KmsKey target, Instant created, Instant updated) {}

    private final Map<String, KmsKey> keys = new LinkedHashMap<>();
    private final Map<String, Alias> aliases = new TreeMap<>();

    static boolean isAlias(String name) {
        return name.startsWith(ALIAS) || name.startsWith(ARN + ALIAS);
    }

    synchronized KmsKey add(KmsKey key) {
        keys.put(key.id.toString(), key);
        return key;
    }

    synchronized List<KmsKey> keys() {
        return List.copyOf(keys.values());
    }

    synchronized @Nullable KmsKey withId(UUID id) {
        return keys.get(id.toString());
    }

    /** By key ID, key ARN, alias name or alias ARN. */
    synchronized @Nullable KmsKey named(String name) {
        if (isAlias(name)) {
            Alias alias = aliases.get(name.substring(name.indexOf(ALIAS)));
            return alias == null ? null : alias.target();
        }
        return keys.get(name.startsWith(KEY_ARN) ? name.substring(KEY_ARN.length()) : name);
    }

    /** For the cryptographic operations, DescribeKey and GetPublicKey, which are all that KMS allows an alias in. */
    KmsKey keyOrAlias(Input in, String member) {
        String name = in.string(member, 1, 2048);
        KmsKey key = named(name);
        if (key == null) {
            throw new AwsException(
                    "NotFoundException", (isAlias(name) ? "Alias '" : "Key '") + name + "' does not exist");
        }
        return key;
    }

    KmsKey key(Input in, String member) {
        if (isAlias(in.string(member, 1, 2048))) {
            throw new AwsException(
                    "InvalidArnException",
                    "Key Aliases are not supported for this operation. Give the key's ID or ARN, which DescribeKey returns.");
        }
        return keyOrAlias(in, member);
    }

    synchronized List<Alias> aliases() {
        return List.copyOf(aliases.values());
    }

    synchronized void add(Alias alias) {
        if (aliases.putIfAbsent(alias.name(), alias) != null) {
            throw new AwsException(
                    "AlreadyExistsException",
                    "An alias with the name " + ARN + alias.name() + " already exists. UpdateAlias moves it.");
        }
    }

    synchronized void updateAlias(String name, UnaryOperator<Alias> change) {
        aliases.put(name, change.apply(alias(name)));
    }

    synchronized void removeAlias(String name) {
        aliases.remove(alias(name).name());
    }

    private Alias alias(String name) {
        Alias alias = aliases.get(name);
        if (alias == null) {
            throw new AwsException(
                    "NotFoundException", "Alias '" + name + "' does not exist. AliasName takes the form alias/name.");
        }
        return alias;
    }
}
