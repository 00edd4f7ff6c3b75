package io.github.pqtls.testkit.internal.tls;

import static io.github.pqtls.testkit.internal.log.EndpointLog.LOG;

import io.github.pqtls.testkit.internal.net.Connection;
import io.github.pqtls.testkit.internal.pki.BouncyCastleJars;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.AlertLevel;
import org.bouncycastle.tls.ContentType;
import org.bouncycastle.tls.TlsFatalAlert;
import org.jspecify.annotations.Nullable;
import shaded.pqtls.io.netty.buffer.ByteBuf;
import shaded.pqtls.io.netty.buffer.Unpooled;
import shaded.pqtls.io.netty.channel.ChannelFutureListener;
import shaded.pqtls.io.netty.channel.ChannelHandler;
import shaded.pqtls.io.netty.channel.ChannelHandlerContext;
import shaded.pqtls.io.netty.handler.codec.ByteToMessageDecoder;

/** Reads each connection's ClientHello, chooses its group, and hands it to an engine that has that group. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class TlsFleet {
    private final TlsOptions options;
    private final @Nullable BoringSslEngine boringSsl;
    private final BouncyCastleEngine bouncyCastle;
    private final AtomicLong hellos = new AtomicLong();

    public TlsFleet(TlsOptions options) {
        if (options.usesMlDsa()) {
            BouncyCastleEngine.check("An endpoint with ML-DSA certificates");
        }
        this.options = options;
        this.bouncyCastle = new BouncyCastleEngine(options);
        this.boringSsl = options.usesMlDsa() ? null : new BoringSslEngine(options);
    }

    public ChannelHandler newHandler(Connection connection) {
        return new HelloReader(connection);
    }

    public void rotateTicketKeys() {
        if (boringSsl != null) {
            boringSsl.rotateTicketKeys();
        }
    }

    public void close() {
        if (boringSsl != null) {
            boringSsl.close();
        }
    }

    private ChannelHandler engineFor(Connection connection, Offer offer) throws TlsFatalAlert {
        boolean classicalNode =
                options.classicalEvery() > 0 && hellos.incrementAndGet() % options.classicalEvery() == 0;
        boolean tls13 = offer.tls13() && !options.tls12Only();
        if (!tls13 && (!offer.tls12() || boringSsl == null)) {
            throw new TlsFatalAlert(AlertDescription.protocol_version);
        }
        Group group = choose(classicalNode ? Group.CLASSICAL_NODE : options.groups(), offer, tls13);
        try {
            group.checkServable();
        } catch (BouncyCastleJars.UnusableException e) {
            // To pick another group would hide the fault, and might make the connection classical.
            LOG.log(Level.ERROR, e.getMessage());
            throw new TlsFatalAlert(AlertDescription.internal_error, e);
        }
        return boringSsl != null && group.boringSslName != null
                ? boringSsl.newHandler(connection, offer, group.boringSslName)
                : bouncyCastle.newHandler(connection, offer, group);
    }

    private static Group choose(List<Group> ours, Offer offer, boolean tls13) throws TlsFatalAlert {
        List<Group> common = ours.stream()
                .filter(group -> offer.groups().contains(group.code) && (tls13 || !group.postQuantum()))
                .toList();
        if (common.isEmpty()) {
            throw new TlsFatalAlert(AlertDescription.handshake_failure);
        }
        Group first = common.get(0);
        if (first.postQuantum() || !tls13) {
            return first;
        }
        // Real servers spend no round trip between classical groups; doing so would slow a benchmark's baseline.
        return common.stream()
                .filter(group -> !group.postQuantum() && offer.shares().contains(group.code))
                .findFirst()
                .orElse(first);
    }

    private final class HelloReader extends ByteToMessageDecoder {
        private final Connection connection;
        private boolean refused;

        HelloReader(Connection connection) {
            this.connection = connection;
        }

        @Override
        protected void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) {
            if (refused || !ctx.channel().isActive()) {
                in.skipBytes(in.readableBytes());
                return;
            }
            try {
                Offer offer = Offer.peek(in);
                if (offer != null) {
                    // Removing a decoder passes its unread bytes on.
                    ctx.pipeline().replace(this, "tls", engineFor(connection, offer));
                }
            } catch (TlsFatalAlert alert) {
                refused = true;
                in.skipBytes(in.readableBytes());
                byte[] record = {ContentType.alert, 3, 3, 0, 2, AlertLevel.fatal, (byte) alert.getAlertDescription()};
                ctx.writeAndFlush(Unpooled.wrappedBuffer(record)).addListener(ChannelFutureListener.CLOSE);
            }
        }
    }
}
