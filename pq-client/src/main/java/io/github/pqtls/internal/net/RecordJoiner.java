package io.github.pqtls.internal.net;

import io.github.pqtls.internal.gate.Records;
import java.nio.ByteBuffer;

/** Finds whole TLS records in what a link reads. Only a record that two reads share is copied. */
final class RecordJoiner {
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    /** The bytes that come first. They are this object's own. */
    private ByteBuffer kept = NOTHING;

    /** The bytes after those, still in the link's buffer. */
    private ByteBuffer arrived = NOTHING;

    /** Must come before the link's next read, which may use its buffer again. */
    void setAside() {
        keep(arrived.remaining());
        arrived = NOTHING;
    }

    /** Like {@link #setAside}, and lets go of a large buffer that is empty. */
    void rest() {
        setAside();
        kept = kept.hasRemaining() ? kept : Buffers.unlessLarge(kept);
    }

    void add(ByteBuffer bytes) {
        arrived = bytes;
    }

    /** Starts with the next record, or with as much of that as has come. The caller consumes from it. */
    ByteBuffer next() {
        // Twice at most, since the header has to be whole before it tells the size.
        while (kept.hasRemaining() && arrived.hasRemaining() && !Records.hasWhole(kept)) {
            keep(Math.min(arrived.remaining(), Records.nextSize(kept) - kept.remaining()));
        }
        return kept.hasRemaining() ? kept : arrived;
    }

    boolean hasWhole() {
        return Records.hasWhole(next());
    }

    int size() {
        return kept.remaining() + arrived.remaining();
    }

    private void keep(int count) {
        if (count > 0) {
            int size = kept.remaining() + count;
            kept = size <= kept.capacity()
                    ? kept.compact()
                    : ByteBuffer.allocate(Math.max(size, Records.nextSize(kept)))
                            .put(kept);
            kept.put(arrived.slice(arrived.position(), count)).flip();
            arrived.position(arrived.position() + count);
        }
    }
}
