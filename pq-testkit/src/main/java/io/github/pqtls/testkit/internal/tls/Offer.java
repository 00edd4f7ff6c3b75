package io.github.pqtls.testkit.internal.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.pqtls.testkit.internal.net.Negotiated;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.util.Hashtable;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.ClientHello;
import org.bouncycastle.tls.ContentType;
import org.bouncycastle.tls.HandshakeType;
import org.bouncycastle.tls.KeyShareEntry;
import org.bouncycastle.tls.NameType;
import org.bouncycastle.tls.ProtocolVersion;
import org.bouncycastle.tls.ServerName;
import org.bouncycastle.tls.TlsExtensionsUtils;
import org.bouncycastle.tls.TlsFatalAlert;
import org.jspecify.annotations.Nullable;

/** What a ClientHello offers. Groups and key shares are code points. */
record Offer(boolean tls13, boolean tls12, List<Integer> groups, List<Integer> shares, Optional<String> serverName) {
    private static final int RECORD_HEADER = 5;
    private static final int MESSAGE_HEADER = 4;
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
                    return parse(new ByteArrayInputStream(message.array(), MESSAGE_HEADER, size));
                }
            }
        }
        return null;
    }

    private static Offer parse(ByteArrayInputStream body) throws TlsFatalAlert {
        try {
            ClientHello hello = ClientHello.parse(body, null);
            Hashtable<?, ?> extensions = hello.getExtensions();
            ProtocolVersion[] versions = TlsExtensionsUtils.getSupportedVersionsExtensionClient(extensions);
            int[] groups = TlsExtensionsUtils.getSupportedGroupsExtension(extensions);
            return new Offer(
                    ProtocolVersion.contains(versions, ProtocolVersion.TLSv13),
                    versions == null
                            ? ProtocolVersion.TLSv12.isEqualOrEarlierVersionOf(hello.getVersion())
                            : ProtocolVersion.contains(versions, ProtocolVersion.TLSv12),
                    groups == null ? List.of() : IntStream.of(groups).boxed().toList(),
                    each(TlsExtensionsUtils.getKeyShareClientHello(extensions), KeyShareEntry.class)
                            .map(KeyShareEntry::getNamedGroup)
                            .toList(),
                    each(TlsExtensionsUtils.getServerNameExtensionClient(extensions), ServerName.class)
                            .filter(name -> name.getNameType() == NameType.host_name)
                            .map(name -> new String(name.getNameData(), US_ASCII))
                            .findFirst());
        } catch (IOException | IllegalArgumentException e) {
            throw new TlsFatalAlert(AlertDescription.decode_error, e);
        }
    }

    private static <T> Stream<T> each(@Nullable List<?> items, Class<T> type) {
        return items == null ? Stream.empty() : items.stream().map(type::cast);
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
