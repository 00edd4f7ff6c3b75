package io.github.pqtls.internal.gate;

import java.nio.ByteBuffer;

/** Follows the headers of a server's records, which stay readable when their content no longer is. */
final class Records {
    /** Two bytes, their type and a tag. No encrypted handshake message is this short. */
    private static final int ENCRYPTED_ALERT_BYTES = 2 + 1 + 16;

    private final ByteBuffer header = ByteBuffer.allocate(5);
    private int left;
    volatile boolean lastWasAlert;

    void follow(ByteBuffer bytes) {
        while (bytes.remaining() > left) {
            bytes.position(bytes.position() + left);
            left = 0;
            if (!header.put(bytes.get()).hasRemaining()) {
                left = Short.toUnsignedInt(header.clear().getShort(3));
                lastWasAlert = header.get(0) == AnswerParser.ALERT || left == ENCRYPTED_ALERT_BYTES;
            }
        }
        left -= bytes.remaining();
    }
}
