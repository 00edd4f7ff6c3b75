package io.github.pqtls.bench.quic;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.bench.server.Address;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http3.DefaultHttp3HeadersFrame;
import io.netty.handler.codec.http3.Http3;
import io.netty.handler.codec.http3.Http3ClientConnectionHandler;
import io.netty.handler.codec.http3.Http3DataFrame;
import io.netty.handler.codec.http3.Http3HeadersFrame;
import io.netty.handler.codec.http3.Http3RequestStreamInboundHandler;
import io.netty.handler.codec.quic.BoringSSLContextOption;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.util.concurrent.Future;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Fetches one byte over a new QUIC connection each time. Its connections share one UDP socket. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Http3Caller implements AutoCloseable {
    private final URI uri;
    private final InetSocketAddress server;
    private final Channel socket;

    Http3Caller(Address address, NamedGroup group, boolean resumes) {
        uri = address.uri();
        server = new InetSocketAddress(uri.getHost(), uri.getPort());
        QuicSslContext tls = QuicSslContextBuilder.forClient()
                .option(BoringSSLContextOption.GROUPS, new String[] {group.ianaName()})
                .trustManager(requireNonNull(address.caFile()).toFile())
                .endpointIdentificationAlgorithm("HTTPS")
                .applicationProtocols(Http3.supportedApplicationProtocols())
                .sessionCacheSize(resumes ? 1 : 0)
                .build();
        socket = Udp.bind(
                new InetSocketAddress(0),
                Http3.newQuicClientCodecBuilder()
                        .sslEngineProvider(channel -> tls.newEngine(channel.alloc(), uri.getHost(), uri.getPort())));
    }

    /** The milliseconds until the response began, or infinity if it was not whole by the deadline. */
    double call(Duration deadline) {
        Reader reader = new Reader();
        Future<QuicChannel> connecting = QuicChannel.newBootstrap(socket)
                .handler(new Http3ClientConnectionHandler())
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 2 * (int) deadline.toMillis())
                .remoteAddress(server)
                .connect();
        connecting.addListener(unused -> {
            if (connecting.isSuccess()) {
                request(connecting.getNow(), reader);
            } else {
                reader.millis.completeExceptionally(connecting.cause());
            }
        });
        try {
            return reader.millis
                    .completeOnTimeout(Double.POSITIVE_INFINITY, deadline.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            throw new IllegalStateException("A call to " + uri + " failed before its deadline: " + e.getCause(), e);
        } finally {
            // On the event loop, which the next connection needs too, so the rate pays for it.
            connecting.addListener(unused -> {
                if (connecting.isSuccess()) {
                    // Not at once: after a timeout, the HTTP/3 handler has yet to open its own streams.
                    socket.eventLoop().execute(connecting.getNow()::close);
                }
            });
        }
    }

    private void request(QuicChannel connection, Reader reader) {
        Http3HeadersFrame request = new DefaultHttp3HeadersFrame();
        request.headers()
                .method("GET")
                .scheme("https")
                .authority(uri.getAuthority())
                .path("/1");
        Future<QuicStreamChannel> opening = Http3.newRequestStream(connection, reader);
        opening.addListener(unused -> {
            if (opening.isSuccess()) {
                opening.getNow().writeAndFlush(request).addListener(QuicStreamChannel.SHUTDOWN_OUTPUT);
            } else {
                reader.millis.completeExceptionally(opening.cause());
            }
        });
    }

    @Override
    public void close() {
        socket.close().syncUninterruptibly();
    }

    private static final class Reader extends Http3RequestStreamInboundHandler {
        final CompletableFuture<Double> millis = new CompletableFuture<>();
        private final long start = System.nanoTime();
        private long began;

        @Override
        protected void channelRead(ChannelHandlerContext context, Http3HeadersFrame head) {
            began = System.nanoTime();
        }

        /** As on TCP, the call ends with the byte, and does not wait for the end of the stream. */
        @Override
        protected void channelRead(ChannelHandlerContext context, Http3DataFrame frame) {
            frame.release();
            millis.complete((began - start) / 1e6);
        }

        @Override
        protected void channelInputClosed(ChannelHandlerContext context) {
            if (!millis.isDone()) {
                millis.completeExceptionally(new IllegalStateException("The response had no body."));
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            millis.completeExceptionally(cause);
        }
    }
}
