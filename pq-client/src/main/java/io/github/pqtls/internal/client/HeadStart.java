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
import org.slf4j.LoggerFactory;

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
        // The caller will wait for that thread. It may be a log appender, for which the thread would wait if it logged.
        if (LoggerFactory.getLogger("shaded.pqtls.io.netty").isDebugEnabled()) {
            return;
        }
        try {
            Daemons.named("pqtls-worker-")
                    .newThread(() -> Failures.runLogged(() -> load(engine)))
                    .start();
        } catch (OutOfMemoryError noThread) {
            // The caller loads them itself.
        }
    }

    private static void load(Engine engine) {
        if (engine.loads() && engine.has(Trait.SSL_ENGINE)) {
            ResponseParser.load();
            // The first host name loads the JDK's Unicode tables.
            var unused = Target.fitsSni("localhost");
        }
    }
}
