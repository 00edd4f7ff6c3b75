package clients;

import com.amazonaws.ClientConfiguration;
import com.amazonaws.client.builder.AwsClientBuilder.EndpointConfiguration;
import com.amazonaws.services.kms.AWSKMSClientBuilder;
import com.azure.core.credential.TokenRequestContext;
import com.azure.identity.ClientSecretCredentialBuilder;
import com.google.auth.oauth2.UserCredentials;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.ClientCalls;
import io.lettuce.core.RedisClient;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.channel.uring.IoUringSocketChannel;
import io.netty.handler.ssl.SslProvider;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.kafka.clients.admin.Admin;
import redis.clients.jedis.Jedis;
import software.amazon.awssdk.services.kms.KmsClient;

/** Each makes one call to localhost as its documentation shows, with the JVM's trust store. Some have their retries off. */
@SuppressWarnings("deprecation") // SDK 1 is, and services still have it.
enum Client {
    URL_CONNECTION,
    JDK_HTTP_CLIENT,
    OKHTTP,
    APACHE_4,
    APACHE_5,
    NETTY_NIO_JDK,
    NETTY_NIO_BORINGSSL,
    NETTY_EPOLL_JDK,
    NETTY_EPOLL_BORINGSSL,
    NETTY_IO_URING,
    GRPC,
    SDK_1,
    RELOCATED_SDK_2,
    AZURE_TOKEN,
    GOOGLE_TOKEN,
    POSTGRES,
    MYSQL,
    JEDIS,
    LETTUCE,
    KAFKA,
    /** It connects in native code, past any pipeline, and stays connected. */
    NATIVE_SOCKET;

    void call(int port) throws Exception {
        URI uri = URI.create("https://localhost:" + port + "/");
        switch (this) {
            case URL_CONNECTION -> uri.toURL().openStream().close();
            case JDK_HTTP_CLIENT ->
                HttpClient.newHttpClient()
                        .send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.discarding());
            case OKHTTP ->
                new OkHttpClient()
                        .newCall(new Request.Builder().url(uri.toString()).build())
                        .execute()
                        .close();
            case APACHE_4 ->
                org.apache.http.impl.client.HttpClients.createSystem()
                        .execute(new org.apache.http.client.methods.HttpGet(uri))
                        .close();
            case APACHE_5 -> HttpClients.createSystem().execute(new HttpGet(uri), new BasicHttpClientResponseHandler());
            case NETTY_NIO_JDK, NETTY_NIO_BORINGSSL ->
                NettyCall.get(port, NioIoHandler.newFactory(), NioSocketChannel.class, tls());
            case NETTY_EPOLL_JDK, NETTY_EPOLL_BORINGSSL ->
                NettyCall.get(port, EpollIoHandler.newFactory(), EpollSocketChannel.class, tls());
            case NETTY_IO_URING ->
                NettyCall.get(port, IoUringIoHandler.newFactory(), IoUringSocketChannel.class, tls());
            case GRPC -> grpc(port);
            case SDK_1 ->
                AWSKMSClientBuilder.standard()
                        .withEndpointConfiguration(new EndpointConfiguration(uri.toString(), "us-east-1"))
                        .withClientConfiguration(new ClientConfiguration().withMaxErrorRetry(0))
                        .build()
                        .listKeys();
            case RELOCATED_SDK_2 ->
                KmsClient.builder().endpointOverride(uri).build().listKeys();
            case AZURE_TOKEN ->
                new ClientSecretCredentialBuilder()
                        .authorityHost(uri.toString())
                        .disableInstanceDiscovery()
                        .maxRetry(0)
                        .tenantId("tenant")
                        .clientId("client-" + port)
                        .clientSecret("secret")
                        .build()
                        .getTokenSync(new TokenRequestContext().addScopes("scope/.default"));
            case GOOGLE_TOKEN ->
                UserCredentials.newBuilder()
                        .setTokenServerUri(uri)
                        .setClientId("client")
                        .setClientSecret("secret")
                        .setRefreshToken("token")
                        .build()
                        .refreshAccessToken();
            case POSTGRES ->
                query("jdbc:postgresql://localhost:" + port + "/postgres?user=service&sslmode=verify-full"
                        + "&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory");
            case MYSQL -> query("jdbc:mysql://localhost:" + port + "/?user=root&sslMode=VERIFY_IDENTITY");
            case JEDIS -> {
                try (Jedis jedis = new Jedis(URI.create("rediss://localhost:" + port))) {
                    jedis.ping();
                }
            }
            case LETTUCE ->
                RedisClient.create("rediss://localhost:" + port)
                        .connect()
                        .sync()
                        .ping();
            case KAFKA -> {
                try (Admin admin =
                        Admin.create(Map.of("bootstrap.servers", "localhost:" + port, "security.protocol", "SSL"))) {
                    admin.listTopics().names().get();
                }
            }
            case NATIVE_SOCKET -> {
                io.netty.channel.epoll.Epoll.ensureAvailability();
                io.netty.channel.unix.Socket.newSocketStream()
                        .connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            }
        }
    }

    private SslProvider tls() {
        return name().endsWith("BORINGSSL") ? SslProvider.OPENSSL : SslProvider.JDK;
    }

    private static void query(String url) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("select 1");
        }
    }

    /** The server answers every call with NOT_FOUND. */
    private static void grpc(int port) {
        MethodDescriptor.Marshaller<String> empty = new MethodDescriptor.Marshaller<>() {
            @Override
            public InputStream stream(String value) {
                return InputStream.nullInputStream();
            }

            @Override
            public String parse(InputStream stream) {
                return "";
            }
        };
        ManagedChannel channel = Grpc.newChannelBuilderForAddress("localhost", port, TlsChannelCredentials.create())
                .build();
        try {
            ClientCalls.blockingUnaryCall(
                    channel,
                    MethodDescriptor.newBuilder(empty, empty)
                            .setType(MethodDescriptor.MethodType.UNARY)
                            .setFullMethodName("grpc/Call")
                            .build(),
                    CallOptions.DEFAULT,
                    "");
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() != Status.Code.NOT_FOUND) {
                throw e;
            }
        } finally {
            channel.shutdownNow();
        }
    }
}
