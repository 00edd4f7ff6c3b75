package io.github.pqtls.internal.net;

import java.nio.ByteBuffer;

/** A link uses its buffers again, but an idle one must not keep those of a large transfer. */
final class Buffers {
    private static final int LARGE = 20 * 1024;

    private Buffers() {}

    /** An empty buffer with room for this many bytes: the last one, if that will do. */
    static ByteBuffer reuse(ByteBuffer last, int size) {
        return last.capacity() >= size ? last.clear() : ByteBuffer.allocate(size);
    }

    static ByteBuffer unlessLarge(ByteBuffer buffer) {
        return buffer.capacity() > LARGE ? ByteBuffer.allocate(0) : buffer;
    }
}
