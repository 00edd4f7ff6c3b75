package io.github.pqtls.internal.engine;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.internal.config.ClientIdentity;
import io.github.pqtls.internal.config.Trust;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an engine is asked to do. It gets one TLS context for each preference. */
public record EngineConfig(
        Set<CipherPreference> preferences,
        Trust trust,
        @Nullable ClientIdentity identity,
        boolean resumption) {
    public EngineConfig withResumption(boolean on) {
        return new EngineConfig(preferences, trust, identity, on);
    }
}
