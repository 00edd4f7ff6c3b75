package io.github.pqtls;

import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;

/**
 * What one connection negotiated, read from the server's own messages and reported once the handshake has
 * authenticated them. Immutable. Not for users to implement: later releases may add methods.
 */
public interface Handshake {
    /** Scheme, host and port of the server. */
    URI endpoint();

    /**
     * The address that was dialled: the server's, or the proxy's where one is used. An {@code SSLEngine} of pq-jsse never
     * sees its socket, and gives the host and port unresolved.
     */
    InetSocketAddress address();

    /** The library that spoke TLS. */
    TlsEngine engine();

    /** The version that the server chose. */
    TlsVersion tlsVersion();

    /** The key-exchange group that the server chose. */
    NamedGroup group();

    /** The IANA name of the cipher suite, such as {@code TLS_AES_128_GCM_SHA256}. */
    String cipherSuite();

    /** Whether the key exchange was post-quantum. {@link #authentication()} tells about the certificates. */
    default boolean postQuantum() {
        return group().postQuantum();
    }

    /**
     * The key of the server's certificate, such as {@code RSA-2048}, {@code EC-256} or {@code ML-DSA-87}. It is {@code
     * unknown} on the CRT, which hides it.
     */
    default String serverKey() {
        return "unknown";
    }

    /** How the server proved who it is. For a resumed session, that is how it did so in the first handshake. */
    default Authentication authentication() {
        return Authentication.UNKNOWN;
    }

    /** Whether the server accepted a session ticket. The key exchange is repeated even so. */
    boolean resumed();

    /** Whether the server asked for another key share, which costs a round trip. */
    boolean helloRetryRequest();

    /** The time from the connected socket to the end of the handshake. */
    Duration duration();

    /** TLS bytes sent up to the end of the handshake. */
    long bytesSent();

    /** TLS bytes received up to the end of the handshake. Session tickets count if they came as early. */
    long bytesReceived();
}
