package io.github.pqtls.internal.tls;

import io.github.pqtls.CipherPreference;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an engine is asked to do. */
public record EngineConfig(
        Set<CipherPreference> preferences,
        Trust trust,
        @Nullable ClientIdentity identity,
        boolean resumption,
        boolean http2) {
    public EngineConfig(
            Set<CipherPreference> preferences, Trust trust, @Nullable ClientIdentity identity, boolean resumption) {
        this(preferences, trust, identity, resumption, false);
    }

    /** For one preference, on an engine that need not resume. */
    public EngineConfig only(CipherPreference preference) {
        return new EngineConfig(Set.of(preference), trust, identity, false, http2);
    }

    public EngineConfig withHttp2(boolean on) {
        return new EngineConfig(preferences, trust, identity, resumption, on);
    }

    public EngineConfig withResumption(boolean on) {
        return new EngineConfig(preferences, trust, identity, on, http2);
    }
}
