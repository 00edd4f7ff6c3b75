package io.github.pqtls.internal.tls;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import software.amazon.awssdk.crt.CRT;

/**
 * A TLS library, set up for one client and one preference. Session tickets live in it, so they never cross to another.
 * Requests travel only over a {@link GatedEngine}, which wraps what this makes.
 */
public interface TlsProvider extends AutoCloseable {
    /**
     * Sets up BoringSSL or BouncyCastle. Throws an IllegalArgumentException if it rejects the configuration.
     *
     * @param applicationProtocols what to offer through ALPN
     */
    static TlsProvider of(
            TlsEngine engine, CipherPreference preference, EngineConfig config, List<String> applicationProtocols) {
        try {
            return switch (engine) {
                case BORINGSSL -> new BoringSsl(preference, config, applicationProtocols);
                case BOUNCY_CASTLE -> new BouncyCastle(preference, config, applicationProtocols);
                case CRT -> throw new AssertionError("The CRT has no SSLEngine.");
            };
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            throw Explanations.rejectedSetup(engine, e);
        }
    }

    /** A client's engine that verifies the certificate and the host name. */
    SSLEngine newEngine(String host, int port) throws SSLException;

    /** Whether one of its engines accepted its server on ML-DSA signatures alone. */
    default boolean authenticatedPostQuantum(SSLEngine engine) {
        return false;
    }

    /** Frees the native memory of one of its engines. */
    default void free(SSLEngine engine) {}

    @Override
    default void close() {}
}
