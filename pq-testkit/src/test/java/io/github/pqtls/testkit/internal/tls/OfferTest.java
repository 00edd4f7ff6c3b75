package io.github.pqtls.testkit.internal.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Hashtable;
import java.util.List;
import java.util.Optional;
import java.util.Vector;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.CipherSuite;
import org.bouncycastle.tls.ClientHello;
import org.bouncycastle.tls.ContentType;
import org.bouncycastle.tls.HandshakeType;
import org.bouncycastle.tls.KeyShareEntry;
import org.bouncycastle.tls.NameType;
import org.bouncycastle.tls.ProtocolVersion;
import org.bouncycastle.tls.ServerName;
import org.bouncycastle.tls.TlsExtensionsUtils;
import org.bouncycastle.tls.TlsFatalAlert;
import shaded.pqtls.io.netty.buffer.ByteBuf;
import shaded.pqtls.io.netty.buffer.Unpooled;

class OfferTest {
    private static final Offer EXPECTED =
            new Offer(true, false, List.of(4588, 29), List.of(29), Optional.of("localhost"));

    @Property(tries = 100, seed = "1")
    void anySplitIntoRecordsReadsTheSameAndNoPrefixReadsAtAll(
            @ForAll @IntRange(min = 1, max = 200) int recordSize, @ForAll @IntRange(min = 1, max = 150) int missing)
            throws IOException {
        ByteBuf records = records(hello(), recordSize);
        assertThat(Offer.peek(records.slice(0, Math.max(0, records.readableBytes() - missing))))
                .isNull();
        assertThat(Offer.peek(records)).isEqualTo(EXPECTED);
        assertThat(records.readerIndex()).isZero();
    }

    @Property(tries = 1000, seed = "1")
    void aDamagedHelloFailsOnlyWithAnAlert(@ForAll @IntRange(max = 999) int position, @ForAll byte value)
            throws IOException {
        ByteBuf records = records(hello(), 1000);
        records.setByte(position % records.readableBytes(), value);
        try {
            Offer.peek(records);
        } catch (TlsFatalAlert alert) {
            assertThat(alert.getAlertDescription())
                    .isIn(AlertDescription.decode_error, AlertDescription.unexpected_message);
        }
        assertThat(records.readerIndex()).isZero();
    }

    @SuppressWarnings("JdkObsolete")
    private static ByteBuf hello() throws IOException {
        Hashtable<Integer, byte[]> extensions = new Hashtable<>();
        TlsExtensionsUtils.addSupportedVersionsExtensionClient(extensions, ProtocolVersion.TLSv13.only());
        TlsExtensionsUtils.addSupportedGroupsExtension(extensions, new Vector<>(EXPECTED.groups()));
        TlsExtensionsUtils.addKeyShareClientHello(
                extensions, new Vector<>(List.of(new KeyShareEntry(29, new byte[32]))));
        TlsExtensionsUtils.addServerNameExtensionClient(
                extensions, new Vector<>(List.of(new ServerName(NameType.host_name, "localhost".getBytes(US_ASCII)))));
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        new ClientHello(
                        ProtocolVersion.TLSv12,
                        new byte[32],
                        new byte[0],
                        null,
                        new int[] {CipherSuite.TLS_AES_128_GCM_SHA256},
                        extensions,
                        0)
                .encode(null, body);
        return Unpooled.buffer()
                .writeByte(HandshakeType.client_hello)
                .writeMedium(body.size())
                .writeBytes(body.toByteArray());
    }

    private static ByteBuf records(ByteBuf message, int size) {
        ByteBuf records = Unpooled.buffer();
        while (message.isReadable()) {
            int length = Math.min(size, message.readableBytes());
            records.writeByte(ContentType.handshake)
                    .writeShort(0x0301)
                    .writeShort(length)
                    .writeBytes(message, length);
        }
        return records;
    }
}
