package clients;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.util.concurrent.CompletableFuture;

/** One HTTPS request on plain Netty. */
final class NettyCall extends SimpleChannelInboundHandler<LastHttpContent> {
    private final CompletableFuture<Boolean> answered = new CompletableFuture<>();

    private NettyCall() {}

    static void get(int port, IoHandlerFactory transport, Class<? extends Channel> type, SslProvider provider)
            throws Exception {
        SslContext tls = SslContextBuilder.forClient().sslProvider(provider).build();
        NettyCall call = new NettyCall();
        // It is left running. With or without the agent, shutting io_uring down after a failed handshake can crash
        // Netty 4.2.21.
        EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, transport);
        new Bootstrap()
                .group(loop)
                .channel(type)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(
                                        tls.newHandler(channel.alloc(), "localhost", port),
                                        new HttpClientCodec(),
                                        call);
                    }
                })
                .connect("localhost", port)
                .sync();
        call.answered.get();
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        FullHttpRequest request = new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, "/");
        request.headers().set("Host", "localhost");
        var unused = context.writeAndFlush(request);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, LastHttpContent end) {
        answered.complete(true);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        answered.completeExceptionally(cause);
    }
}
