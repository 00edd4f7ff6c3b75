package io.github.pqtls.internal.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Builds what a server sends first, valid or not. */
final class Flights {
    static final int HYBRID = 0x11EC;
    static final int X25519 = 0x001D;
    static final byte[] TLS_1_3 = extension(43, u16(0x0304));
    static final byte[] PRE_SHARED_KEY = extension(41, u16(0));
    static final byte[] CHANGE_CIPHER_SPEC = record(20, new byte[] {1});

    private Flights() {}

    static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    static byte[] u16(int value) {
        return new byte[] {(byte) (value >> 8), (byte) value};
    }

    static byte[] extension(int type, byte[] data) {
        return join(u16(type), u16(data.length), data);
    }

    static byte[] keyShare(int group, int size) {
        return extension(51, join(u16(group), u16(size), new byte[size]));
    }

    static byte[] message(int type, byte[] body) {
        return join(new byte[] {(byte) type, (byte) (body.length >> 16)}, u16(body.length), body);
    }

    static byte[] helloBody(int version, byte[] random, int suite, byte[]... extensions) {
        byte[] all = join(extensions);
        return join(
                u16(version), random, new byte[] {32}, new byte[32], u16(suite), new byte[] {0}, u16(all.length), all);
    }

    static byte[] hello(byte[]... extensions) {
        return message(2, helloBody(0x0303, new byte[32], 0x1301, extensions));
    }

    static byte[] hybridHello() {
        return hello(TLS_1_3, keyShare(HYBRID, 1120));
    }

    /** RFC 8446 defines the random of a HelloRetryRequest as this hash. */
    static byte[] retry(int group) {
        try {
            byte[] random = MessageDigest.getInstance("SHA-256").digest("HelloRetryRequest".getBytes(UTF_8));
            return message(2, helloBody(0x0303, random, 0x1301, TLS_1_3, extension(51, u16(group))));
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    static byte[] tls12(int suite, int group) {
        return join(
                message(2, helloBody(0x0303, new byte[32], suite)),
                message(11, new byte[3000]),
                message(12, join(new byte[] {3}, u16(group), new byte[100])),
                message(14, new byte[0]));
    }

    static byte[] record(int type, byte[] content) {
        return join(new byte[] {(byte) type, 3, 3}, u16(content.length), content);
    }

    static byte[] records(byte[]... messages) {
        return join(Stream.of(messages).map(message -> record(22, message)).toArray(byte[][]::new));
    }

    /** Cuts bytes into pieces of 1 to {@code largest}. */
    static List<byte[]> split(byte[] bytes, Random random, int largest) {
        List<byte[]> pieces = new ArrayList<>();
        for (int from = 0; from < bytes.length; ) {
            int to = Math.min(bytes.length, from + 1 + random.nextInt(largest));
            pieces.add(Arrays.copyOfRange(bytes, from, to));
            from = to;
        }
        return pieces;
    }

    static ServerAnswer parse(List<byte[]> packets) {
        AnswerParser parser = new AnswerParser();
        ServerAnswer answer = null;
        for (byte[] packet : packets) {
            answer = parser.feed(ByteBuffer.wrap(packet));
        }
        return answer;
    }
}
