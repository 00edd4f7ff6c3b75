package io.github.pqtls.internal.gate;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/** Follows the headers of a server's records, which stay readable when their content no longer is. */
public final class Records {
    // A record's first byte.
    public static final int CHANGE_CIPHER_SPEC = 20;
    public static final int ALERT = 21;
    public static final int HANDSHAKE = 22;
    public static final int ENCRYPTED = 23;

    /** The most that one record holds before it is encrypted. */
    public static final int CONTENT = 16 * 1024;

    private static final int HEADER = 5;

    /** Two bytes, their type and a tag. No encrypted handshake message is this short. */
    private static final int ENCRYPTED_ALERT_BYTES = 2 + 1 + 16;

    private final ByteBuffer header = ByteBuffer.allocate(HEADER);
    private int left;
    volatile boolean lastWasAlert;

    /** The size of the record that these bytes start, or of its header while that is incomplete. */
    public static int nextSize(ByteBuffer bytes) {
        return HEADER + (bytes.remaining() < HEADER ? 0 : Short.toUnsignedInt(bytes.getShort(bytes.position() + 3)));
    }

    /** False if these bytes cannot be the start of a record. */
    public static boolean mayStart(ByteBuffer bytes) {
        int kind = bytes.hasRemaining() ? bytes.get(bytes.position()) : ENCRYPTED;
        return kind >= CHANGE_CIPHER_SPEC && kind <= ENCRYPTED;
    }

    public static boolean hasWhole(ByteBuffer bytes) {
        return bytes.remaining() >= nextSize(bytes);
    }

    /** Moves as many whole records as fit, and returns their size. */
    public static int move(ByteBuffer records, ByteBuffer target) {
        int start = records.position();
        while (records.hasRemaining() && nextSize(records) <= target.remaining()) {
            int size = nextSize(records);
            target.put(records.slice(records.position(), size));
            records.position(records.position() + size);
        }
        return records.position() - start;
    }

    public static int uint16(ByteBuffer from) {
        return Short.toUnsignedInt(from.getShort());
    }

    public static ByteBuffer take(ByteBuffer from, int length) {
        if (length > from.remaining()) {
            throw new BufferUnderflowException();
        }
        ByteBuffer part = from.slice(from.position(), length);
        from.position(from.position() + length);
        return part;
    }

    void follow(ByteBuffer bytes) {
        while (bytes.remaining() > left) {
            bytes.position(bytes.position() + left);
            left = 0;
            if (!header.put(bytes.get()).hasRemaining()) {
                left = nextSize(header.clear()) - HEADER;
                lastWasAlert = header.get(0) == ALERT || left == ENCRYPTED_ALERT_BYTES;
            }
        }
        left -= bytes.remaining();
    }
}
