package io.github.pqtls.jsse.internal;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** What a {@link PqSocket} needs of its SSLEngine besides the usual. The agent's upgrade has an engine of its own. */
public interface SocketEngine {
    void partOf(PqSocket owner);

    /** A socket may learn its peer only after the client has set its options. */
    void connectedTo(@Nullable String host, int port);

    /** The name that the address was looked up by, or else the address. It asks no name server. */
    default String nameOf(InetAddress address) {
        return new InetSocketAddress(address, 0).getHostString();
    }

    /** Each of a socket's calls gives the reason. */
    void throwAnyFailure() throws SSLException;

    /** For when the connection ended in the handshake. */
    SSLException interrupted(IOException cause);

    SocketTimeoutException timedOut();

    /** For when the server has hung up without a goodbye. */
    default void streamEnded() throws SSLException {}

    boolean canHalfClose();

    /** The socket has closed. */
    void free();
}
