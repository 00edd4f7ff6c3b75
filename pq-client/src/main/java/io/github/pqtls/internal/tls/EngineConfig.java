package io.github.pqtls.internal.tls;

import io.github.pqtls.CipherPreference;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an engine is asked to do. */
public record EngineConfig(
        Set<CipherPreference> preferences,
        Trust trust,
        @Nullable ClientIdentity identity,
        boolean resumption) {
    public EngineConfig withResumption(boolean on) {
        return new EngineConfig(preferences, trust, identity, on);
    }
}
