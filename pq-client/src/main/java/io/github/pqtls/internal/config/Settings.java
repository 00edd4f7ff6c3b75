package io.github.pqtls.internal.config;

import io.github.pqtls.Handshake;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.pool.PoolSettings;
import io.github.pqtls.internal.pool.Tuning;
import io.github.pqtls.internal.tls.ClientIdentity;
import io.github.pqtls.internal.tls.Trust;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A client's checked settings. A null engine or resumption is left to the automatic choice. */
public record Settings(
        HostPreferences preferences,
        @Nullable TlsEngine engine,
        Trust trust,
        @Nullable ClientIdentity identity,
        @Nullable Boolean resumption,
        boolean http2,
        PoolSettings pool,
        Timeouts timeouts,
        ProxyRules proxies,
        @Nullable Tuning tuning,
        @Nullable Consumer<Handshake> listener) {

    /** Whether to resume sessions if the engine can. A tuner asks for it, unless the user said no. */
    public boolean wantsResumption() {
        return resumption != null ? resumption : tuning != null;
    }
}
