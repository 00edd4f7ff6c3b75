package io.github.pqtls.agent.internal.watch;

import static io.github.pqtls.internal.gate.Records.take;
import static io.github.pqtls.internal.gate.Records.uint16;

import io.github.pqtls.internal.gate.ServerAnswer;
import io.github.pqtls.internal.policy.AgentPolicy.Offer;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The parts of a ClientHello (RFC 8446, section 4.1.2) that name the server and choose a remedy. */
record ClientHello(ByteBuffer random, @Nullable String serverName, Offer offer) {
    private static final int SERVER_NAME = 0;
    private static final int SUPPORTED_GROUPS = 10;
    private static final int SUPPORTED_VERSIONS = 43;

    /** Null if it is malformed. The body follows the message's four bytes of header. */
    static @Nullable ClientHello parse(ByteBuffer body) {
        try {
            return read(body);
        } catch (BufferUnderflowException e) {
            return null;
        }
    }

    private static ClientHello read(ByteBuffer body) {
        take(body, 2);
        ByteBuffer random = take(body, 32);
        take(body, uint8(body));
        take(body, uint16(body));
        take(body, uint8(body));
        ByteBuffer extensions = take(body, body.hasRemaining() ? uint16(body) : 0);
        String serverName = null;
        boolean postQuantum = false;
        boolean tls13 = false;
        while (extensions.hasRemaining()) {
            int type = uint16(extensions);
            ByteBuffer data = take(extensions, uint16(extensions));
            if (type == SERVER_NAME) {
                take(data, 3);
                serverName = StandardCharsets.ISO_8859_1
                        .decode(take(data, uint16(data)))
                        .toString();
            } else if (type == SUPPORTED_GROUPS) {
                for (ByteBuffer groups = take(data, uint16(data)); groups.hasRemaining(); ) {
                    postQuantum |= ServerAnswer.isPostQuantum(uint16(groups));
                }
            } else if (type == SUPPORTED_VERSIONS) {
                for (ByteBuffer versions = take(data, uint8(data)); versions.hasRemaining(); ) {
                    tls13 |= uint16(versions) == ServerAnswer.TLS_1_3;
                }
            }
        }
        return new ClientHello(
                random,
                serverName != null && isName(serverName) ? serverName : null,
                new Offer(postQuantum && tls13, tls13));
    }

    /** Anything else has no place in a log or the evidence. */
    private static boolean isName(String text) {
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next > 'z' || !(Character.isLetterOrDigit(next) || next == '.' || next == '-' || next == '_')) {
                return false;
            }
        }
        return !text.isEmpty();
    }

    private static int uint8(ByteBuffer from) {
        return Byte.toUnsignedInt(from.get());
    }
}
