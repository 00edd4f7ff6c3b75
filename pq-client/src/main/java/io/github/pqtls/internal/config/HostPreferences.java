package io.github.pqtls.internal.config;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.text.Dialect;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which preference applies to which host. The first matching pattern wins. */
public final class HostPreferences {
    private final Map<HostPattern, CipherPreference> byPattern = new LinkedHashMap<>();
    private final CipherPreference fallback;

    public final Dialect dialect;

    public HostPreferences(
            List<Map.Entry<String, CipherPreference>> rules, CipherPreference fallback, Dialect dialect) {
        this.dialect = dialect;
        this.fallback = fallback;
        for (Map.Entry<String, CipherPreference> rule : rules) {
            HostPattern pattern = HostPattern.of(rule.getKey());
            if (!pattern.wellFormed()) {
                throw new IllegalArgumentException("The host pattern \"" + rule.getKey() + "\" is not valid. Give one "
                        + "host name or address, with * for any characters and no scheme, port or path.");
            }
            // A strict rule hidden behind a lenient one would leave its hosts unprotected, silently.
            byPattern.forEach((earlier, preference) -> {
                if (earlier.matches(pattern.glob()) && !preference.equals(rule.getValue())) {
                    throw new IllegalArgumentException("The host pattern \"" + pattern.glob() + "\" can never apply, "
                            + "because \"" + earlier.glob() + "\" comes before it. Put the narrower pattern first.");
                }
            });
            byPattern.put(pattern, rule.getValue());
        }
    }

    static List<Map.Entry<String, CipherPreference>> rules(ExternalSettings settings) {
        return Objects.requireNonNullElse(settings.get("hostPreferences", Values::hostRules), List.of());
    }

    public CipherPreference forEndpoint(Endpoint endpoint) {
        return Objects.requireNonNullElse(ruleFor(endpoint), fallback);
    }

    /** Null if no pattern matches. */
    public @Nullable CipherPreference ruleFor(Endpoint endpoint) {
        for (Map.Entry<HostPattern, CipherPreference> rule : byPattern.entrySet()) {
            if (rule.getKey().matches(endpoint.serverName())) {
                return rule.getValue();
            }
        }
        return null;
    }

    /** Every preference that the engine must be able to honour. */
    public Set<CipherPreference> all() {
        Set<CipherPreference> all = new LinkedHashSet<>(byPattern.values());
        all.add(fallback);
        return all;
    }
}
