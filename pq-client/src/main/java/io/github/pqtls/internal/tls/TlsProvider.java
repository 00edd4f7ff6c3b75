package io.github.pqtls.internal.tls;

import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;

/**
 * A TLS library, set up for one client and one preference. Session tickets live in it, so they never cross to another.
 * Requests travel only over a {@link GatedEngine}, which wraps what this makes.
 */
public interface TlsProvider extends AutoCloseable {
    /** A client's engine that verifies the certificate and the host name. */
    SSLEngine newEngine(String host, int port) throws SSLException;

    /** Frees the native memory of one of its engines. */
    default void free(SSLEngine engine) {}

    @Override
    default void close() {}
}
