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
public final class Flights {
    public static final int HYBRID = 0x11EC;
    public static final int X25519 = 0x001D;
    public static final byte[] TLS_1_3 = extension(43, u16(0x0304));
    public static final byte[] PRE_SHARED_KEY = extension(41, u16(0));
    public static final byte[] CHANGE_CIPHER_SPEC = record(20, new byte[] {1});

    private Flights() {}

    public static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    public static byte[] u16(int value) {
        return new byte[] {(byte) (value >> 8), (byte) value};
    }

    public static byte[] extension(int type, byte[] data) {
        return join(u16(type), u16(data.length), data);
    }

    public static byte[] keyShare(int group, int size) {
        return extension(51, join(u16(group), u16(size), new byte[size]));
    }

    public static byte[] message(int type, byte[] body) {
        return join(new byte[] {(byte) type, (byte) (body.length >> 16)}, u16(body.length), body);
    }

    public static byte[] helloBody(int version, byte[] random, int suite, byte[]... extensions) {
        byte[] all = join(extensions);
        return join(
                u16(version), random, new byte[] {32}, new byte[32], u16(suite), new byte[] {0}, u16(all.length), all);
    }

    public static byte[] hello(byte[]... extensions) {
        return message(2, helloBody(0x0303, new byte[32], 0x1301, extensions));
    }

    public static byte[] hybridHello() {
        return hello(TLS_1_3, keyShare(HYBRID, 1120));
    }

    /** RFC 8446 defines the random of a HelloRetryRequest as this hash. */
    public static byte[] retry(int group) {
        try {
            byte[] random = MessageDigest.getInstance("SHA-256").digest("HelloRetryRequest".getBytes(UTF_8));
            return message(2, helloBody(0x0303, random, 0x1301, TLS_1_3, extension(51, u16(group))));
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    public static byte[] tls12(int suite, int group) {
        return join(
                message(2, helloBody(0x0303, new byte[32], suite)),
                message(11, new byte[3000]),
                message(12, join(new byte[] {3}, u16(group), new byte[100])),
                message(14, new byte[0]));
    }

    public static byte[] record(int type, byte[] content) {
        return join(new byte[] {(byte) type, 3, 3}, u16(content.length), content);
    }

    public static byte[] records(byte[]... messages) {
        return join(Stream.of(messages).map(message -> record(22, message)).toArray(byte[][]::new));
    }

    /** Cuts bytes into pieces of 1 to {@code largest}. */
    public static List<byte[]> split(byte[] bytes, Random random, int largest) {
        List<byte[]> pieces = new ArrayList<>();
        for (int from = 0; from < bytes.length; ) {
            int to = Math.min(bytes.length, from + 1 + random.nextInt(largest));
            pieces.add(Arrays.copyOfRange(bytes, from, to));
            from = to;
        }
        return pieces;
    }

    public static ServerAnswer parse(List<byte[]> packets) {
        AnswerParser parser = new AnswerParser();
        ServerAnswer answer = null;
        for (byte[] packet : packets) {
            answer = parser.feed(ByteBuffer.wrap(packet));
        }
        return answer;
    }
}
