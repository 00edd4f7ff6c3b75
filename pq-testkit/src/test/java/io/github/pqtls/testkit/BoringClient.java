package io.github.pqtls.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.OpenSslContextOption;
import io.netty.handler.ssl.OpenSslSessionContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.ReferenceCountUtil;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;

/** A Netty client on BoringSSL that offers the given groups and keeps its tickets. */
@SuppressWarnings({"deprecation", "FutureReturnValueIgnored"})
final class BoringClient implements AutoCloseable {
    private final EventLoopGroup loop = new NioEventLoopGroup(1);
    private final TestEndpoint endpoint;
    private final SslContext context;

    BoringClient(TestEndpoint endpoint, String... groups) throws SSLException {
        this.endpoint = endpoint;
        this.context = SslContextBuilder.forClient()
                .sslProvider(SslProvider.OPENSSL_REFCNT)
                .trustManager(endpoint.caFile().toFile())
                .endpointIdentificationAlgorithm("HTTPS")
                .option(OpenSslContextOption.GROUPS, groups)
                .build();
        ((OpenSslSessionContext) context.sessionContext()).setSessionCacheEnabled(true);
    }

    /** Makes one call on a new connection, and returns the server's record of it. */
    ServerConnection call() throws Exception {
        CompletableFuture<String> answer = new CompletableFuture<>();
        Channel channel = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel created) {
                        created.pipeline()
                                .addLast(
                                        context.newHandler(created.alloc(), "localhost", endpoint.port()),
                                        new ChannelInboundHandlerAdapter() {
                                            @Override
                                            public void channelRead(ChannelHandlerContext ctx, Object message) {
                                                answer.complete(((ByteBuf) message).toString(UTF_8));
                                                ReferenceCountUtil.release(message);
                                            }

                                            @Override
                                            public void exceptionCaught(ChannelHandlerContext ctx, Throwable error) {
                                                answer.completeExceptionally(error);
                                            }
                                        });
                    }
                })
                .connect("127.0.0.1", endpoint.port())
                .sync()
                .channel();
        channel.writeAndFlush(Unpooled.copiedBuffer(Wire.randomRequest(), UTF_8));
        assertThat(answer.get(Wire.PATIENCE_MILLIS, TimeUnit.MILLISECONDS))
                .startsWith("HTTP/1.1 200 OK")
                .contains("Plaintext");
        channel.close().sync();
        List<ServerConnection> connections = endpoint.connections();
        return connections.get(connections.size() - 1);
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
        ReferenceCountUtil.release(context);
    }
}
