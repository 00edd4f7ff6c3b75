package io.github.pqtls.bench.server;

import shaded.pqtls.io.netty.buffer.ByteBuf;
import shaded.pqtls.io.netty.buffer.Unpooled;
import shaded.pqtls.io.netty.channel.ChannelHandler;
import shaded.pqtls.io.netty.channel.ChannelHandlerContext;
import shaded.pqtls.io.netty.channel.SimpleChannelInboundHandler;
import shaded.pqtls.io.netty.handler.codec.http.DefaultHttpContent;
import shaded.pqtls.io.netty.handler.codec.http.DefaultHttpResponse;
import shaded.pqtls.io.netty.handler.codec.http.HttpContent;
import shaded.pqtls.io.netty.handler.codec.http.HttpMethod;
import shaded.pqtls.io.netty.handler.codec.http.HttpObject;
import shaded.pqtls.io.netty.handler.codec.http.HttpRequest;
import shaded.pqtls.io.netty.handler.codec.http.HttpResponse;
import shaded.pqtls.io.netty.handler.codec.http.HttpResponseStatus;
import shaded.pqtls.io.netty.handler.codec.http.HttpServerCodec;
import shaded.pqtls.io.netty.handler.codec.http.HttpServerExpectContinueHandler;
import shaded.pqtls.io.netty.handler.codec.http.HttpUtil;
import shaded.pqtls.io.netty.handler.codec.http.HttpVersion;
import shaded.pqtls.io.netty.handler.codec.http.LastHttpContent;

/** Stands in for S3. {@code GET /bytes/N} returns N zeros, and a PUT there is discarded if it had at least N bytes. */
@SuppressWarnings("FutureReturnValueIgnored")
final class ObjectStore extends SimpleChannelInboundHandler<HttpObject> {
    private static final ByteBuf ZEROS = Unpooled.directBuffer(64 * 1024).writeZero(64 * 1024);

    private final Runnable count;
    private boolean download;
    private long left;

    private ObjectStore(Runnable count) {
        this.count = count;
    }

    static ChannelHandler[] handlers(Runnable count) {
        return new ChannelHandler[] {
            new HttpServerCodec(), new HttpServerExpectContinueHandler(), new ObjectStore(count)
        };
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (message instanceof HttpRequest request) {
            download = request.method().equals(HttpMethod.GET);
            left = Long.parseLong(request.uri().substring("/bytes/".length()));
        } else if (message instanceof HttpContent part) {
            left -= part.content().readableBytes();
        }
        if (message instanceof LastHttpContent) {
            count.run();
            HttpResponse response = new DefaultHttpResponse(
                    HttpVersion.HTTP_1_1,
                    download || left <= 0 ? HttpResponseStatus.OK : HttpResponseStatus.BAD_REQUEST);
            left = download ? left : 0;
            HttpUtil.setContentLength(response, left);
            context.write(response);
            sendMore(context);
        }
    }

    private void sendMore(ChannelHandlerContext context) {
        int size = (int) Math.min(left, ZEROS.readableBytes());
        left -= size;
        if (size == 0) {
            context.writeAndFlush(LastHttpContent.EMPTY_LAST_CONTENT);
            return;
        }
        context.writeAndFlush(new DefaultHttpContent(ZEROS.retainedSlice(0, size)))
                .addListener(written -> {
                    if (written.isSuccess()) {
                        sendMore(context);
                    }
                });
    }
}
