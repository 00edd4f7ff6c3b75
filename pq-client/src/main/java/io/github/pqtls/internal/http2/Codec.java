package io.github.pqtls.internal.http2;

import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.text.Text;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import shaded.pqtls.io.netty.buffer.ByteBuf;
import shaded.pqtls.io.netty.buffer.ByteBufUtil;
import shaded.pqtls.io.netty.buffer.Unpooled;
import shaded.pqtls.io.netty.buffer.UnpooledByteBufAllocator;
import shaded.pqtls.io.netty.channel.ChannelFuture;
import shaded.pqtls.io.netty.channel.ChannelHandlerContext;
import shaded.pqtls.io.netty.channel.embedded.EmbeddedChannel;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2Connection;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2ConnectionDecoder;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2ConnectionEncoder;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2FrameReader;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2FrameWriter;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2HeadersDecoder;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Connection;
import shaded.pqtls.io.netty.handler.codec.http2.Http2ConnectionAdapter;
import shaded.pqtls.io.netty.handler.codec.http2.Http2ConnectionDecoder;
import shaded.pqtls.io.netty.handler.codec.http2.Http2ConnectionEncoder;
import shaded.pqtls.io.netty.handler.codec.http2.Http2ConnectionHandler;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Error;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Exception;
import shaded.pqtls.io.netty.handler.codec.http2.Http2FrameAdapter;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Headers;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Settings;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Stream;

/** Netty's HTTP/2, with bytes in and bytes out. It keeps the streams' states and windows. One thread at a time uses it. */
final class Codec {
    /** Kept out of the compression table, where their length could be probed. */
    private static final Set<String> SECRET = Set.of("authorization", "x-amz-security-token");

    /** The server's side of one stream. */
    interface Receiver {
        void onHeaders(Http2Headers headers, boolean last);

        void onData(byte[] bytes, boolean last);

        /** Also comes after a whole response. */
        void onEnded(IOException why);
    }

    private final Http2Connection connection = new DefaultHttp2Connection(false);
    private final Map<Integer, Receiver> receivers = new HashMap<>();
    private final EmbeddedChannel channel = new EmbeddedChannel();
    private final Http2ConnectionHandler handler;
    private final ChannelHandlerContext context;
    private final Runnable onDoomed;

    private boolean greeted;
    private @Nullable String goodbye;
    private @Nullable IOException failure;

    /** The action is run when the connection is lost to new streams, and before any receiver hears of that. */
    Codec(Runnable onDoomed) throws IOException {
        this.onDoomed = onDoomed;
        channel.config().setAllocator(new UnpooledByteBufAllocator(false, true));
        Http2ConnectionEncoder encoder = new DefaultHttp2ConnectionEncoder(
                connection, new DefaultHttp2FrameWriter((name, value) -> SECRET.contains(name.toString())));
        Http2ConnectionDecoder decoder = new DefaultHttp2ConnectionDecoder(
                connection,
                encoder,
                new DefaultHttp2FrameReader(new DefaultHttp2HeadersDecoder(true, Wire.RESPONSE_HEADER_BYTES)));
        decoder.frameListener(new Frames());
        Http2Settings settings = new Http2Settings()
                .pushEnabled(false)
                .initialWindowSize(Wire.RESPONSE_WINDOW_BYTES)
                .maxHeaderListSize(Wire.RESPONSE_HEADER_BYTES);
        handler = new Handler(decoder, encoder, settings);
        handler.gracefulShutdownTimeoutMillis(0);
        connection.addListener(new Http2ConnectionAdapter() {
            @Override
            public void onStreamClosed(Http2Stream stream) {
                end(
                        stream.id(),
                        goodbye == null ? "the stream was closed" : goodbye + ", and did not take this request");
            }

            @Override
            public void onGoAwayReceived(int lastStream, long code, ByteBuf details) {
                goodbye = "the server is closing the connection (GOAWAY, " + name(code) + ")";
                onDoomed.run();
            }
        });
        context = channel.pipeline().addLast(handler).context(handler);
        try {
            // As wide as it goes, so that a stream whose reader is slow holds up no other.
            connection
                    .local()
                    .flowController()
                    .incrementWindowSize(connection.connectionStream(), Integer.MAX_VALUE / 2);
        } catch (Http2Exception e) {
            throw new IOException(e);
        }
    }

    /** Whether the server's first settings have come. */
    boolean greeted() {
        return greeted;
    }

    /** Whether no more streams can be opened, now or soon. */
    boolean spent() {
        return goodbye != null || connection.local().lastStreamCreated() > Integer.MAX_VALUE / 2;
    }

    int mostStreams() {
        return connection.local().maxActiveStreams();
    }

    void feed(ByteBuffer bytes) throws IOException {
        // Copied, because Netty keeps an unfinished frame and the link reuses its buffer.
        channel.pipeline().fireChannelRead(Unpooled.copiedBuffer(bytes));
        if (failure != null) {
            throw failure;
        }
    }

    /** All that is ready to be sent. */
    ByteBuffer output() {
        channel.flush();
        int size = 0;
        for (Object part : channel.outboundMessages()) {
            size += ((ByteBuf) part).readableBytes();
        }
        ByteBuffer bytes = ByteBuffer.allocate(size);
        for (ByteBuf part = channel.readOutbound(); part != null; part = channel.readOutbound()) {
            part.readBytes(bytes.limit(bytes.position() + part.readableBytes()));
            part.release();
        }
        return bytes.flip();
    }

    int open(Receiver receiver) {
        int id = connection.local().incrementAndGetNextStreamId();
        receivers.put(id, receiver);
        return id;
    }

    /** The task is run once the windows have let all of it into the {@link #output}. */
    void write(int id, @Nullable Http2Headers head, byte[] body, boolean last, Runnable whenTaken) {
        boolean bodiless = head != null && body.length == 0;
        ChannelFuture written = head == null
                ? null
                : handler.encoder().writeHeaders(context, id, head, 0, last && bodiless, context.newPromise());
        if (written == null || (!bodiless && written.cause() == null)) {
            written = handler.encoder()
                    .writeData(context, id, Unpooled.wrappedBuffer(body), 0, last, context.newPromise());
        }
        var unused = written.addListener(result -> {
            if (result.isSuccess()) {
                whenTaken.run();
            } else {
                end(id, goodbye != null ? goodbye : Text.reason(result.cause()));
            }
        });
    }

    void widenWindow(int id, int bytes) throws IOException {
        try {
            connection.local().flowController().consumeBytes(connection.stream(id), bytes);
        } catch (Http2Exception e) {
            throw new IOException(e);
        }
    }

    /** Tells the stream's receiver nothing more, and resets the stream unless it has ended both ways. */
    void forget(int id) {
        receivers.remove(id);
        if (id != 0 && connection.stream(id) != null) {
            var unused = handler.resetStream(context, id, Http2Error.CANCEL.code(), context.newPromise());
        }
    }

    void ping() {
        var unused = handler.encoder().writePing(context, false, 0, context.newPromise());
    }

    /** Ends every stream, and returns the goodbye. */
    ByteBuffer close(IOException why) {
        List<Receiver> left = List.copyOf(receivers.values());
        receivers.clear();
        left.forEach(receiver -> receiver.onEnded(why));
        if (channel.isOpen()) {
            var unused =
                    handler.goAway(context, 0, Http2Error.NO_ERROR.code(), Unpooled.EMPTY_BUFFER, context.newPromise());
        }
        ByteBuffer last = output();
        var unused = context.close();
        channel.runPendingTasks();
        channel.releaseOutbound();
        return last;
    }

    private void end(int id, String why) {
        Receiver receiver = receivers.remove(id);
        if (receiver != null) {
            receiver.onEnded(new IOException(why));
        }
    }

    private static String name(long code) {
        return String.valueOf(Objects.requireNonNullElse(Http2Error.valueOf(code), code));
    }

    private final class Handler extends Http2ConnectionHandler {
        Handler(Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings) {
            super(decoder, encoder, settings);
        }

        @Override
        protected void onConnectionError(
                ChannelHandlerContext own, boolean outbound, Throwable cause, Http2Exception known) {
            if (failure == null) {
                failure = greeted
                        ? new ProtocolException("the server broke the rules of HTTP/2: " + Text.reason(cause))
                        : new NoHttp2Exception(true);
                onDoomed.run();
                IOException why = failure;
                List.copyOf(receivers.values()).forEach(receiver -> receiver.onEnded(why));
            }
            super.onConnectionError(own, outbound, cause, known);
        }

        @Override
        protected void onStreamError(
                ChannelHandlerContext own, boolean outbound, Throwable cause, Http2Exception.StreamException known) {
            end(
                    known.streamId(),
                    known instanceof Http2Exception.HeaderListSizeException && !outbound
                            ? Wire.HEADERS_TOO_LARGE
                            : Text.reason(cause));
            super.onStreamError(own, outbound, cause, known);
        }
    }

    private final class Frames extends Http2FrameAdapter {
        @Override
        public void onSettingsRead(ChannelHandlerContext own, Http2Settings settings) {
            greeted = true;
        }

        @Override
        public void onHeadersRead(
                ChannelHandlerContext own,
                int id,
                Http2Headers headers,
                int parent,
                short weight,
                boolean exclusive,
                int padding,
                boolean last) {
            Receiver receiver = receivers.get(id);
            if (receiver != null) {
                receiver.onHeaders(headers, last);
            }
        }

        /** Returns what may be credited at once. */
        @Override
        public int onDataRead(ChannelHandlerContext own, int id, ByteBuf data, int padding, boolean last) {
            Receiver receiver = receivers.get(id);
            if (receiver == null) {
                return data.readableBytes() + padding;
            }
            receiver.onData(ByteBufUtil.getBytes(data), last);
            return padding;
        }

        @Override
        public void onRstStreamRead(ChannelHandlerContext own, int id, long code) {
            end(id, "the server reset the stream (" + name(code) + ")");
        }
    }
}
