package io.github.pqtls.internal.gate;

import static io.github.pqtls.internal.gate.Records.take;
import static io.github.pqtls.internal.gate.Records.uint16;

import io.github.pqtls.NamedGroup;
import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HexFormat;

/** The fields of a ServerHello or HelloRetryRequest (RFC 8446, section 4.1.3) that the gate needs. */
record ServerHello(boolean retry, int version, int cipherSuite, int group, boolean preSharedKey) {
    private static final ByteBuffer RETRY_RANDOM = ByteBuffer.wrap(
            HexFormat.of().parseHex("cf21ad74e59a6111be1d8c021e65b891c2a211167abb8c5e079e09e2c8a8339c"));

    private static final int PRE_SHARED_KEY = 41;
    private static final int SUPPORTED_VERSIONS = 43;
    private static final int KEY_SHARE = 51;

    /** Strict on purpose: a message that two parsers could read differently is rejected. */
    static ServerHello parse(ByteBuffer body) throws ProtocolException {
        try {
            return read(body);
        } catch (BufferUnderflowException e) {
            throw new ProtocolException("a field of the ServerHello is truncated");
        }
    }

    private static ServerHello read(ByteBuffer body) throws ProtocolException {
        int legacyVersion = uint16(body);
        require(legacyVersion <= ServerAnswer.TLS_1_2, "the ServerHello's legacy version is above TLS 1.2");
        boolean retry = take(body, 32).equals(RETRY_RANDOM);
        require(take(body, Byte.toUnsignedInt(body.get())).remaining() <= 32, "the session id is over 32 bytes");
        int cipherSuite = uint16(body);
        require(body.get() == 0, "the ServerHello asks for compression");
        ByteBuffer extensions = take(body, body.hasRemaining() ? uint16(body) : 0);
        require(!body.hasRemaining(), "bytes follow the ServerHello's extensions");

        int version = legacyVersion;
        int group = ServerAnswer.NO_GROUP;
        BitSet seen = new BitSet();
        while (extensions.hasRemaining()) {
            int type = uint16(extensions);
            ByteBuffer data = take(extensions, uint16(extensions));
            require(!seen.get(type), "extension " + type + " is repeated");
            seen.set(type);
            switch (type) {
                case SUPPORTED_VERSIONS -> {
                    version = uint16(data);
                    require(
                            version == ServerAnswer.TLS_1_3 && legacyVersion == ServerAnswer.TLS_1_2,
                            "supported_versions does not select TLS 1.3");
                }
                case KEY_SHARE -> group = keyShare(data, retry);
                case PRE_SHARED_KEY -> take(data, 2);
                default -> take(data, data.remaining());
            }
            require(!data.hasRemaining(), "extension " + type + " is too long");
        }
        require(
                version == ServerAnswer.TLS_1_3 || !(retry || seen.get(KEY_SHARE) || seen.get(PRE_SHARED_KEY)),
                "a ServerHello for " + Registry.version(version) + " has parts of TLS 1.3");
        return new ServerHello(retry, version, cipherSuite, group, seen.get(PRE_SHARED_KEY));
    }

    private static int keyShare(ByteBuffer data, boolean retry) throws ProtocolException {
        int codePoint = uint16(data);
        if (!retry) {
            int size = take(data, uint16(data)).remaining();
            NamedGroup group = Registry.group(codePoint);
            require(
                    group == null || size == Registry.serverShareBytes(group),
                    "a key share of " + size + " bytes does not fit " + group);
        }
        return codePoint;
    }

    static void require(boolean condition, String problem) throws ProtocolException {
        if (!condition) {
            throw new ProtocolException(problem);
        }
    }
}
