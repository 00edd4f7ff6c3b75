package io.github.pqtls.interop;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslHandler;
import java.io.EOFException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.io.CloseMode;
import org.eclipse.jetty.client.HttpClientTransport;
import org.eclipse.jetty.client.transport.HttpClientConnectionFactory;
import org.eclipse.jetty.client.transport.HttpClientTransportDynamic;
import org.eclipse.jetty.http2.client.HTTP2Client;
import org.eclipse.jetty.http2.client.transport.ClientConnectionFactoryOverHTTP2;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** Real clients, each given an SSLContext in its usual way. A call returns the start of the body. */
@SuppressWarnings("FutureReturnValueIgnored")
enum HttpClients {
    JDK_HTTP_CLIENT {
        @Override
        String get(SSLContext tls, URI uri) throws Exception {
            return HttpClient.newBuilder()
                    .sslContext(tls)
                    .build()
                    .send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
                    .body();
        }
    },
    HTTPS_URL_CONNECTION {
        @Override
        String get(SSLContext tls, URI uri) throws Exception {
            HttpsURLConnection connection = (HttpsURLConnection) uri.toURL().openConnection();
            connection.setSSLSocketFactory(tls.getSocketFactory());
            try (InputStream body = connection.getInputStream()) {
                return new String(body.readAllBytes(), UTF_8);
            } finally {
                connection.disconnect();
            }
        }
    },
    OKHTTP {
        @Override
        String get(SSLContext tls, URI uri) throws Exception {
            OkHttpClient http = new OkHttpClient.Builder()
                    .dns(host -> List.of(InetAddress.getLoopbackAddress()))
                    .sslSocketFactory(
                            tls.getSocketFactory(), (X509TrustManager) Pki.CA.trustManagers()[0])
                    .build();
            try (Response response =
                    http.newCall(new Request.Builder().url(uri.toURL()).build()).execute()) {
                return response.body().string();
            } finally {
                http.connectionPool().evictAll();
            }
        }
    },
    APACHE_5 {
        @Override
        String get(SSLContext tls, URI uri) throws Exception {
            try (CloseableHttpClient http = HttpClientBuilder.create()
                    .disableAutomaticRetries()
                    .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                            .setTlsSocketStrategy(new DefaultClientTlsStrategy(tls))
                            .build())
                    .build()) {
                return http.execute(new HttpGet(uri), new BasicHttpClientResponseHandler());
            }
        }
    },
    APACHE_5_ASYNC {
        @Override
        String get(SSLContext tls, URI uri) throws Exception {
            CloseableHttpAsyncClient http = HttpAsyncClients.custom()
                    .disableAutomaticRetries()
                    .setConnectionManager(PoolingAsyncClientConnectionManagerBuilder.create()
                            .setTlsStrategy(new DefaultClientTlsStrategy(tls))
                            .build())
                    .build();
            try {
                http.start();
                return http.execute(SimpleRequestBuilder.get(uri).build(), null)
                        .get()
                        .getBodyText();
            } finally {
                http.close(CloseMode.GRACEFUL);
            }
        }
    },
    JETTY {
        @Override
        String get(SSLContext tls, URI uri) throws Exception {
            SslContextFactory.Client factory = new SslContextFactory.Client();
            factory.setSslContext(tls);
            ClientConnector connector = new ClientConnector();
            connector.setSslContextFactory(factory);
            HttpClientTransport transport = new HttpClientTransportDynamic(
                    connector,
                    new ClientConnectionFactoryOverHTTP2.HTTP2(new HTTP2Client(connector)),
                    HttpClientConnectionFactory.HTTP11);
            try (var http = new org.eclipse.jetty.client.HttpClient(transport)) {
                http.start();
                return http.GET(uri).getContentAsString();
            }
        }
    },
    NETTY {
        @Override
        String get(SSLContext tls, URI uri) throws Exception {
            SslHandler handler = new JdkSslContext(
                            tls, true, null, IdentityCipherSuiteFilter.INSTANCE, null, ClientAuth.NONE, null, false)
                    .newHandler(ByteBufAllocator.DEFAULT, uri.getHost(), uri.getPort());
            SSLParameters parameters = handler.engine().getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            handler.engine().setSSLParameters(parameters);
            CompletableFuture<String> answer = new CompletableFuture<>();
            EventLoopGroup loop = new NioEventLoopGroup(1);
            try {
                Channel channel = new Bootstrap()
                        .group(loop)
                        .channel(NioSocketChannel.class)
                        .handler(new ChannelInitializer<>() {
                            @Override
                            protected void initChannel(Channel created) {
                                created.pipeline().addLast(handler, new Body(answer));
                            }
                        })
                        .connect(InetAddress.getLoopbackAddress(), uri.getPort())
                        .sync()
                        .channel();
                channel.writeAndFlush(Unpooled.copiedBuffer("GET / HTTP/1.0\r\n\r\n", US_ASCII));
                return answer.get();
            } finally {
                loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
            }
        }
    };

    abstract String get(SSLContext tls, URI uri) throws Exception;

    private static final class Body extends SimpleChannelInboundHandler<ByteBuf> {
        private final CompletableFuture<String> answer;

        Body(CompletableFuture<String> answer) {
            this.answer = answer;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
            answer.complete(bytes.toString(US_ASCII).replaceFirst("(?s).*\r\n\r\n", ""));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            answer.completeExceptionally(cause);
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            answer.completeExceptionally(new EOFException());
        }
    }
}
