package io.github.pqtls.testkit.internal.aws;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The request members that an operation accepts. It lists what is allowed, not what is refused, so that an option which
 * AWS adds later is not ignored in silence. {@code Options.Export} names a member of a structure.
 */
final class Members {
    private final Set<String> accepted = new HashSet<>();
    private final Map<String, String> defaults = new HashMap<>();

    private Members() {}

    static Members honoured(String... names) {
        return new Members().and(names);
    }

    Members and(String... names) {
        accepted.addAll(List.of(names));
        return this;
    }

    /** For members whose effect no operation of the testkit could show. The public package's Javadoc lists them. */
    Members ignored(String... names) {
        return and(names);
    }

    Members onlyDefault(String name, String value) {
        defaults.put(name, value);
        return this;
    }

    /** Takes the values by dotted path, and returns null if all are acceptable. Quotes no value, which may be a secret. */
    @Nullable
    String refusal(String operation, Map<String, String> given) {
        List<String> refused = given.keySet().stream()
                .filter(path -> !accepts(path) && !Objects.equals(given.get(path), defaults.get(path)))
                .map(path -> defaults.containsKey(path)
                        ? path + " other than " + defaults.get(path)
                        : path.replaceAll("\\P{Graph}", "?"))
                .toList();
        return refused.isEmpty()
                ? null
                : "pq-testkit cannot honour " + String.join(", ", refused) + " in " + operation
                        + ". Leave that out, or answer the call from the endpoint's handler.";
    }

    private boolean accepts(String path) {
        // A structure given a value of the wrong type is left to the handler, which names the type.
        return accepted.contains(path)
                || accepted.stream().anyMatch(name -> path.startsWith(name + ".") || name.startsWith(path + "."));
    }
}
