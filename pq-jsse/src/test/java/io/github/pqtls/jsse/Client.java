package io.github.pqtls.jsse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2StreamChannelBootstrap;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HttpsURLConnection;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;

/** The clients that the manual says are covered, each set up as it shows. */
@SuppressWarnings("FutureReturnValueIgnored")
enum Client {
    JDK_HTTP_CLIENT("h2") {
        @Override
        String get(PqSslContext tls, URI uri) throws Exception {
            HttpClient http =
                    HttpClient.newBuilder().sslContext(tls.sslContext()).build();
            return http.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
                    .body();
        }
    },
    HTTPS_URL_CONNECTION("http/1.1") {
        @Override
        String get(PqSslContext tls, URI uri) throws Exception {
            HttpsURLConnection connection = (HttpsURLConnection) uri.toURL().openConnection();
            connection.setSSLSocketFactory(tls.sslContext().getSocketFactory());
            connection.setHostnameVerifier((host, session) -> true);
            try (InputStream body = connection.getInputStream()) {
                return new String(body.readAllBytes(), UTF_8);
            }
        }
    },
    OKHTTP("h2") {
        @Override
        String get(PqSslContext tls, URI uri) throws Exception {
            OkHttpClient http = new OkHttpClient.Builder()
                    .sslSocketFactory(tls.sslContext().getSocketFactory(), tls.trustManager())
                    .build();
            try (Response response =
                    http.newCall(new Request.Builder().url(uri.toURL()).build()).execute()) {
                return response.body().string();
            } finally {
                http.connectionPool().evictAll();
            }
        }
    },
    APACHE_5("http/1.1") {
        @Override
        String get(PqSslContext tls, URI uri) throws Exception {
            try (CloseableHttpClient http = HttpClients.custom()
                    .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                            .setTlsSocketStrategy(new DefaultClientTlsStrategy(tls.sslContext()))
                            .build())
                    .build()) {
                return http.execute(new HttpGet(uri), new BasicHttpClientResponseHandler());
            }
        }
    },
    APACHE_5_ASYNC("h2") {
        @Override
        String get(PqSslContext tls, URI uri) throws Exception {
            try (CloseableHttpAsyncClient http = HttpAsyncClients.custom()
                    .setConnectionManager(PoolingAsyncClientConnectionManagerBuilder.create()
                            .setTlsStrategy(new DefaultClientTlsStrategy(tls.sslContext()))
                            .build())
                    .build()) {
                http.start();
                return http.execute(SimpleRequestBuilder.get(uri).build(), null)
                        .get()
                        .getBodyText();
            }
        }
    },
    NETTY("h2") {
        @Override
        String get(PqSslContext tls, URI uri) throws Exception {
            SslContext context = new JdkSslContext(
                    tls.sslContext(),
                    true,
                    null,
                    IdentityCipherSuiteFilter.INSTANCE,
                    new ApplicationProtocolConfig(
                            ApplicationProtocolConfig.Protocol.ALPN,
                            ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                            ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                            "h2"),
                    ClientAuth.NONE,
                    null,
                    false);
            EventLoopGroup loop = new NioEventLoopGroup(1);
            try {
                SslHandler handler = context.newHandler(ByteBufAllocator.DEFAULT, uri.getHost(), uri.getPort());
                Channel channel = new Bootstrap()
                        .group(loop)
                        .channel(NioSocketChannel.class)
                        .handler(new ChannelInitializer<>() {
                            @Override
                            protected void initChannel(Channel channel) {
                                // HTTP/2 writes its preface at once, so that waits behind the handshake.
                                channel.pipeline()
                                        .addLast(
                                                handler,
                                                Http2FrameCodecBuilder.forClient()
                                                        .build(),
                                                new Http2MultiplexHandler(new ChannelInboundHandlerAdapter()));
                            }
                        })
                        .connect(uri.getHost(), uri.getPort())
                        .sync()
                        .channel();
                handler.handshakeFuture().sync();
                CompletableFuture<String> body = new CompletableFuture<>();
                new Http2StreamChannelBootstrap(channel)
                        .handler(new SimpleChannelInboundHandler<Http2DataFrame>() {
                            @Override
                            protected void channelRead0(ChannelHandlerContext context, Http2DataFrame data) {
                                body.complete(data.content().toString(UTF_8));
                            }
                        })
                        .open()
                        .get()
                        .writeAndFlush(new DefaultHttp2HeadersFrame(
                                new DefaultHttp2Headers()
                                        .method("GET")
                                        .scheme("https")
                                        .path("/"),
                                true));
                return body.get();
            } finally {
                loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
            }
        }
    },
    GRPC("h2") {
        @Override
        String get(PqSslContext tls, URI uri) throws Exception {
            return Grpc.call(tls, uri);
        }
    };

    /** The best that it speaks. */
    final String protocol;

    Client(String protocol) {
        this.protocol = protocol;
    }

    abstract String get(PqSslContext tls, URI uri) throws Exception;
}
