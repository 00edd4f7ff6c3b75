package io.github.pqtls.internal.client;

import io.github.pqtls.internal.concurrent.Daemons;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.config.ClientOptions;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.internal.http.ResponseParser;
import io.github.pqtls.internal.tls.Target;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/** Has a JVM's first client load its libraries on another thread, while the caller's reads the trust store. */
final class HeadStart {
    private static final AtomicBoolean TAKEN = new AtomicBoolean();

    private HeadStart() {}

    /** Only where the options leave little doubt about the engine, since loading another would be a waste. */
    static void take(ClientOptions options) {
        boolean resumes = Objects.requireNonNullElse(options.sessionResumption, options.tuner != null);
        Engine engine =
                options.engine != null ? Engines.of(options.engine) : resumes ? Engines.firstWith(Trait.RESUMES) : null;
        if (engine == null
                || (options.cipherPreference != null && engine.obstacle(options.cipherPreference) != null)
                || TAKEN.getAndSet(true)) {
            return;
        }
        Daemons.named("pqtls-worker-")
                .newThread(() -> Failures.runLogged(() -> {
                    if (engine.loads() && engine.has(Trait.SSL_ENGINE)) {
                        ResponseParser.load();
                        var unused = Target.fitsSni("localhost");
                    }
                }))
                .start();
    }
}
