package io.github.pqtls.testkit.internal.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.pqtls.testkit.internal.net.Negotiated;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.ContentType;
import org.bouncycastle.tls.ExtensionType;
import org.bouncycastle.tls.HandshakeType;
import org.bouncycastle.tls.NameType;
import org.bouncycastle.tls.TlsFatalAlert;
import org.jspecify.annotations.Nullable;
import shaded.pqtls.io.netty.buffer.ByteBuf;
import shaded.pqtls.io.netty.buffer.Unpooled;

/**
 * What a ClientHello offers. Groups and key shares are code points. It is parsed here because bctls's parser does not
 * load beside an older bcprov; the engine that gets the connection checks the rest of the message.
 */
record Offer(boolean tls13, boolean tls12, List<Integer> groups, List<Integer> shares, Optional<String> serverName) {
    private static final int RECORD_HEADER = 5;
    private static final int MESSAGE_HEADER = 4;
    private static final int RANDOM = 32;
    private static final int TLS_12 = 0x0303;
    private static final int TLS_13 = 0x0304;
    private static final int MAX_HELLO = 16 * 1024;

    /** Reads the ClientHello that starts a connection, without consuming it. Returns null while it is incomplete. */
    static @Nullable Offer peek(ByteBuf bytes) throws TlsFatalAlert {
        ByteBuf records = bytes.duplicate();
        ByteBuf message =
                Unpooled.wrappedBuffer(new byte[records.readableBytes()]).clear();
        while (records.readableBytes() >= RECORD_HEADER) {
            int type = records.readUnsignedByte();
            int length = records.skipBytes(2).readUnsignedShort();
            if (type != ContentType.handshake || length == 0) {
                throw new TlsFatalAlert(AlertDescription.unexpected_message);
            }
            if (records.readableBytes() < length) {
                return null;
            }
            message.writeBytes(records, length);
            if (message.readableBytes() >= MESSAGE_HEADER) {
                int size = message.getUnsignedMedium(1);
                if (message.getByte(0) != HandshakeType.client_hello || size > MAX_HELLO) {
                    throw new TlsFatalAlert(AlertDescription.unexpected_message);
                }
                if (message.readableBytes() >= MESSAGE_HEADER + size) {
                    return parse(message.slice(MESSAGE_HEADER, size));
                }
            }
        }
        return null;
    }

    private static Offer parse(ByteBuf hello) throws TlsFatalAlert {
        try {
            int legacyVersion = hello.readUnsignedShort();
            hello.skipBytes(RANDOM);
            vector8(hello); // session ID
            vector16(hello); // cipher suites
            vector8(hello); // compression methods
            Map<Integer, ByteBuf> extensions = extensions(hello);
            ByteBuf versionList = extensions.get(ExtensionType.supported_versions);
            List<Integer> versions =
                    versionList == null ? List.of(Math.min(legacyVersion, TLS_12)) : codes(vector8(versionList));
            return new Offer(
                    versions.contains(TLS_13),
                    versions.contains(TLS_12),
                    codes(list(extensions, ExtensionType.supported_groups)),
                    shares(list(extensions, ExtensionType.key_share)),
                    serverName(list(extensions, ExtensionType.server_name)));
        } catch (IndexOutOfBoundsException truncated) {
            throw new TlsFatalAlert(AlertDescription.decode_error, truncated);
        }
    }

    private static Map<Integer, ByteBuf> extensions(ByteBuf rest) throws TlsFatalAlert {
        Map<Integer, ByteBuf> extensions = new HashMap<>();
        ByteBuf all = rest.isReadable() ? vector16(rest) : Unpooled.EMPTY_BUFFER;
        while (all.isReadable()) {
            if (extensions.put(all.readUnsignedShort(), vector16(all)) != null) {
                throw new TlsFatalAlert(AlertDescription.decode_error);
            }
        }
        if (rest.isReadable()) {
            throw new TlsFatalAlert(AlertDescription.decode_error);
        }
        return extensions;
    }

    private static ByteBuf list(Map<Integer, ByteBuf> extensions, int type) {
        ByteBuf extension = extensions.get(type);
        return extension == null ? Unpooled.EMPTY_BUFFER : vector16(extension);
    }

    private static List<Integer> codes(ByteBuf list) {
        List<Integer> codes = new ArrayList<>();
        while (list.isReadable()) {
            codes.add(list.readUnsignedShort());
        }
        return codes;
    }

    private static List<Integer> shares(ByteBuf list) {
        List<Integer> groups = new ArrayList<>();
        while (list.isReadable()) {
            groups.add(list.readUnsignedShort());
            vector16(list);
        }
        return groups;
    }

    private static Optional<String> serverName(ByteBuf list) {
        while (list.isReadable()) {
            int type = list.readUnsignedByte();
            ByteBuf name = vector16(list);
            if (type == NameType.host_name) {
                return Optional.of(name.toString(US_ASCII));
            }
        }
        return Optional.empty();
    }

    private static ByteBuf vector8(ByteBuf bytes) {
        return bytes.readSlice(bytes.readUnsignedByte());
    }

    private static ByteBuf vector16(ByteBuf bytes) {
        return bytes.readSlice(bytes.readUnsignedShort());
    }

    /** Joins the offer with what the engine reports. */
    Negotiated negotiated(
            String version, Group group, String cipherSuite, boolean resumed, @Nullable X509Certificate client) {
        // TLS 1.3 has no other way than a HelloRetryRequest to reach a group that had no share.
        boolean retried = version.equals("TLSv1.3") && !shares.contains(group.code);
        return new Negotiated(
                version,
                group.ianaName,
                cipherSuite,
                group.postQuantum(),
                resumed,
                retried,
                groups.stream().map(Group::nameOf).toList(),
                serverName,
                Optional.ofNullable(client));
    }
}
