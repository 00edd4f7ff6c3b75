package io.github.pqtls.internal.engine.netty;

import io.github.pqtls.internal.Limits;
import io.github.pqtls.internal.config.Proxy;
import io.github.pqtls.internal.http.RequestHead;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Channels;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpResponse;

/** HTTP/1.1 at the end of a Netty pipeline, with or without TLS before it. Its state belongs to the event loop. */
public final class NettyWire extends SimpleChannelInboundHandler<HttpObject> implements Wire {
    private static final long ANSWER_GRACE = TimeUnit.SECONDS.toNanos(1);

    private final Channel channel;
    private final @Nullable Proxy forwardProxy;
    private final Decoder decoder = new Decoder();
    private @Nullable Request current;
    private volatile @Nullable Throwable broken;
    private BooleanSupplier closedCleanly = () -> true;

    private NettyWire(Channel channel, @Nullable Proxy forwardProxy) {
        this.channel = channel;
        this.forwardProxy = forwardProxy;
    }

    /** The proxy is for plain HTTP only, where it is the peer that reads the requests. */
    public static NettyWire attach(Channel channel, @Nullable Proxy forwardProxy) {
        NettyWire wire = new NettyWire(channel, forwardProxy);
        channel.pipeline().addLast(wire.decoder, wire);
        return wire;
    }

    /** With TLS, a body that ends with the connection is whole only after a close_notify (RFC 9112, section 9.8). */
    void trustEndOfStreamIf(BooleanSupplier closeNotified) {
        closedCleanly = closeNotified;
    }

    @Override
    public Stream open(RequestHead head, Listener listener) {
        return new Request(head, listener);
    }

    @Override
    public boolean isOpen() {
        return broken == null && channel.isActive();
    }

    @Override
    public void close() {
        Channels.close(channel);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        Request request = current;
        Throwable invalid = message.decoderResult().cause();
        if (invalid instanceof TooLongFrameException) {
            fail(new ProtocolException(Limits.HEADERS_TOO_LARGE));
        } else if (invalid != null) {
            // The decoder's own message may quote what it read, which could be part of a body.
            fail(new IOException(channel.isActive() ? "the response is not valid HTTP/1.1" : CLOSED_BY_PEER));
        } else if (request == null) {
            fail(new IOException("the server sent a response that was not asked for"));
        } else if (message instanceof HttpResponse response) {
            request.onHead(response);
        } else if (message instanceof HttpContent content) {
            request.onContent(content);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (current != null) {
            fail(new IOException(CLOSED_BY_PEER));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(cause);
    }

    private void fail(Throwable cause) {
        Request request = current;
        current = null;
        if (broken == null) {
            broken = cause;
        }
        if (request != null) {
            request.listener.onFailure(cause);
        }
        close();
    }

    private final class Decoder extends HttpResponseDecoder {
        Decoder() {
            super(new HttpDecoderConfig()
                    .setMaxInitialLineLength(Limits.RESPONSE_HEADER_BYTES)
                    .setMaxHeaderSize(Limits.RESPONSE_HEADER_BYTES)
                    .setMaxChunkSize(Limits.RESPONSE_WINDOW_BYTES / 4));
        }

        @Override
        protected boolean isContentAlwaysEmpty(HttpMessage message) {
            return current != null
                    && current.head.answeredWithoutBody(
                            ((HttpResponse) message).status().code());
        }

        boolean hasLeftovers() {
            return actualReadableBytes() > 0;
        }
    }

    private final class Request implements Stream {
        private final RequestHead head;
        private final Listener listener;
        private boolean started;
        private boolean written;
        private boolean answered;
        private boolean keepAlive;
        private boolean framed;
        private long window = Limits.RESPONSE_WINDOW_BYTES;

        Request(RequestHead head, Listener listener) {
            this.head = head;
            this.listener = listener;
        }

        // Never inline: bytes that followed the previous response must be decoded before this request can own them.
        @Override
        public void write(byte[] bytes, boolean last) {
            if (!Channels.later(channel, () -> writeNow(bytes, last))) {
                listener.onFailure(new IOException("the HTTP client is closed"));
            }
        }

        @Override
        public void widenWindow(int bytes) {
            Channels.later(channel, () -> {
                window += bytes;
                if (current == this && window > 0) {
                    channel.config().setAutoRead(true);
                }
            });
        }

        private void writeNow(byte[] bytes, boolean last) {
            boolean first = !started;
            if (first) {
                started = true;
                current = this;
                if (!isOpen() || decoder.hasLeftovers()) {
                    Throwable cause = broken;
                    fail(
                            cause != null
                                    ? cause
                                    : new IOException(isOpen() ? "the server sent stray bytes" : CLOSED_BY_PEER));
                }
            }
            if (current != this) {
                return;
            }
            channel.writeAndFlush(RequestEncoder.encode(channel.alloc(), head, forwardProxy, first, bytes, last))
                    .addListener(done -> {
                        if (done.isSuccess()) {
                            written = last;
                            listener.onWritten();
                        } else if (current == this && !answered) {
                            // The reading side normally ends the request first, with an answer or an error.
                            Channels.after(channel, ANSWER_GRACE, () -> failUnlessEnded(done.cause()));
                        }
                    });
        }

        private void failUnlessEnded(Throwable cause) {
            if (current == this) {
                fail(cause);
            }
        }

        void onHead(HttpResponse response) {
            int status = response.status().code();
            if (status == 100) {
                listener.onContinue();
            } else if (status == 101) {
                fail(new ProtocolException(UPGRADED));
            } else if (status >= 200) {
                answered = true;
                keepAlive = HttpUtil.isKeepAlive(response);
                framed = head.answeredWithoutBody(status)
                        || HttpUtil.isContentLengthSet(response)
                        || HttpUtil.isTransferEncodingChunked(response);
                SdkHttpResponse.Builder builder = SdkHttpResponse.builder()
                        .statusCode(status)
                        .statusText(response.status().reasonPhrase());
                for (Map.Entry<String, String> header : response.headers()) {
                    byte[] value = header.getValue().getBytes(StandardCharsets.ISO_8859_1);
                    builder.appendHeader(header.getKey(), Wire.headerText(value));
                }
                listener.onHeaders(builder.build());
            }
        }

        void onContent(HttpContent content) {
            int size = content.content().readableBytes();
            if (size > 0) {
                window -= size;
                listener.onBody(ByteBufUtil.getBytes(content.content()));
            }
            boolean ended = answered && content instanceof LastHttpContent;
            if (ended && !framed && !closedCleanly.getAsBoolean()) {
                fail(new IOException(
                        "the response has no length, and ended without TLS's close_notify, so it may be cut short"));
                return;
            }
            channel.config().setAutoRead(ended || window > 0);
            if (ended) {
                current = null;
                listener.onComplete(keepAlive && written && isOpen());
            }
        }
    }
}
