package io.github.pqtls.agent.internal.watch;

import java.nio.ByteBuffer;

/** Divides one direction of a connection into TLS records, however its bytes were split. */
final class RecordReader {
    /** The type of whatever follows bytes that are not TLS. */
    static final int NOT_TLS = -1;

    private final ByteBuffer header = ByteBuffer.allocate(5);
    private int type;
    private int left;
    private boolean bodyBegun;

    /** Consumes and returns the next bytes of one record's body. They are none if the bytes end in a header. */
    ByteBuffer next(ByteBuffer bytes) {
        while (left == 0 && bytes.hasRemaining() && type != NOT_TLS) {
            byte first = header.put(bytes.get()).get(0);
            if (first < 20 || first > 24 || (header.position() > 1 && header.get(1) != 3)) {
                type = NOT_TLS;
            } else if (!header.hasRemaining()) {
                type = first;
                bodyBegun = false;
                left = Short.toUnsignedInt(header.clear().getShort(3));
            }
        }
        int size = type == NOT_TLS ? bytes.remaining() : Math.min(left, bytes.remaining());
        ByteBuffer body = bytes.slice(bytes.position(), size);
        bytes.position(bytes.position() + size);
        left = Math.max(0, left - size);
        bodyBegun |= size > 0;
        return body;
    }

    /** Passes over the rest of a body whose start has been returned. Returns how many of these bytes that takes. */
    int skip(long available) {
        int size = bodyBegun ? (int) Math.min(left, available) : 0;
        left -= size;
        return size;
    }

    /** That of the bytes which {@link #next} returned last. */
    int type() {
        return type;
    }
}
