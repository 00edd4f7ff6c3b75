package io.github.pqtls.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import shaded.pqtls.io.netty.buffer.Unpooled;
import shaded.pqtls.io.netty.channel.ChannelHandler;
import shaded.pqtls.io.netty.channel.ChannelHandlerContext;
import shaded.pqtls.io.netty.channel.SimpleChannelInboundHandler;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2Headers;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2WindowUpdateFrame;
import shaded.pqtls.io.netty.handler.codec.http2.Http2DataFrame;
import shaded.pqtls.io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Headers;

/** Speaks HTTP/2 by prior knowledge, as Kinesis does, and answers every request as KMS answers GenerateDataKey. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Http2Answers extends SimpleChannelInboundHandler<Http2DataFrame> {
    private static final byte[] ANSWER = ("{\"KeyId\":\"" + NettyEndpoint.KEY + "\",\"Plaintext\":\"" + "A".repeat(43)
                    + "=\",\"CiphertextBlob\":\"" + "A".repeat(248) + "\"}")
            .getBytes(UTF_8);

    private final Runnable count;

    private Http2Answers(Runnable count) {
        this.count = count;
    }

    static ChannelHandler[] handlers(Runnable count) {
        return new ChannelHandler[] {
            Http2FrameCodecBuilder.forServer().gracefulShutdownTimeoutMillis(0).build(), new Http2Answers(count)
        };
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Http2DataFrame data) {
        if (data.initialFlowControlledBytes() > 0) {
            context.write(new DefaultHttp2WindowUpdateFrame(data.initialFlowControlledBytes()).stream(data.stream()));
        }
        if (data.isEndStream()) {
            count.run();
            Http2Headers headers = new DefaultHttp2Headers().status("200").setInt("content-length", ANSWER.length);
            context.write(new DefaultHttp2HeadersFrame(headers).stream(data.stream()));
            context.write(new DefaultHttp2DataFrame(Unpooled.wrappedBuffer(ANSWER), true).stream(data.stream()));
        }
    }
}
