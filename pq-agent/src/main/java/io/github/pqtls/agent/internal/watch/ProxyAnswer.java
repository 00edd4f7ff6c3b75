package io.github.pqtls.agent.internal.watch;

import java.nio.ByteBuffer;

/** Finds the end of a proxy's answer to a request for a tunnel, after which the bytes are the server's. */
final class ProxyAnswer {
    private static final int SOCKS_4_LENGTH = 8;
    private static final int STATUS_DIGIT = "HTTP/1.1 ".length();

    private final byte[] start = new byte[STATUS_DIGIT + 1];
    private long seen;
    private int lineEnds;

    /** Consumes what belongs to the answer, and returns whether the tunnel is open. A refusal has no end. */
    boolean consume(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            byte next = bytes.get();
            if (seen < start.length) {
                start[(int) seen] = next;
            }
            seen++;
            lineEnds = next == '\n' ? lineEnds + 1 : next == '\r' ? lineEnds : 0;
            if (start[0] == 'H' ? lineEnds == 2 && start[STATUS_DIGIT] == '2' : seen == socksLength()) {
                return true;
            }
        }
        return false;
    }

    /** In SOCKS 5 it depends on the kind of address, which is the fourth byte. */
    private int socksLength() {
        if (start[0] != 5) {
            return SOCKS_4_LENGTH;
        }
        return 6
                + switch (start[3]) {
                    case 3 -> 1 + Byte.toUnsignedInt(start[4]);
                    case 4 -> 16;
                    default -> 4;
                };
    }
}
