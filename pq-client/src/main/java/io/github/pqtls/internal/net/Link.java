package io.github.pqtls.internal.net;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Bytes to and from a peer: a socket, or TLS over another link. One thread at a time uses it. Each operation either
 * waits or does not, so that the same link serves a blocking caller and an event loop.
 */
public interface Link {
    /**
     * The bytes that have arrived, valid until the next read, or null at the end of the stream. They are empty only if
     * this was not to wait.
     */
    @Nullable
    ByteBuffer read(boolean wait) throws IOException;

    /** Whether a read has something to report even though the socket is silent. */
    boolean hasBuffered();

    /** Whether the stream's end was the peer's own doing, as far as this link can tell. */
    boolean endedCleanly();

    /** Queues the bytes for {@link Tcp#flush}. The buffer belongs to the link until they have left. */
    void write(ByteBuffer bytes) throws IOException;

    /** Lets go of large buffers, since little is expected for now. What was read is no longer valid. */
    void rest();

    /** The socket at the bottom. */
    Tcp socket();

    /** Says goodbye if that needs no waiting, frees what the link holds, and closes the socket. */
    void close();
}
