package io.github.pqtls.internal.tls;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;

/**
 * A TLS library, set up for one client and one preference. Session tickets live in it, so they never cross to another.
 * Requests travel only over a {@link GatedEngine}, which wraps what this makes.
 */
public interface TlsProvider extends AutoCloseable {
    /**
     * What it is set up for.
     *
     * @param offer the groups to offer, best first
     * @param applicationProtocols what to offer through ALPN
     */
    record Setup(
            CipherPreference preference,
            List<NamedGroup> offer,
            EngineConfig config,
            List<String> applicationProtocols) {}

    /**
     * A client's engine that verifies the certificate and the host name.
     *
     * @param ticketKey given to the library as the port, for which it has no use but to file its tickets
     */
    SSLEngine newEngine(Target target, int ticketKey) throws SSLException;

    /** For the engine that the library gives to a manager. */
    default Progress progress(SSLEngine library) {
        return Progress.of(library);
    }

    /** Frees the native memory of one of its engines. It may be called again. */
    default void free(SSLEngine engine) {}

    @Override
    default void close() {}
}
