package io.github.pqtls.samples.clouds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.gax.core.FixedCredentialsProvider;
import com.google.api.gax.rpc.TransportChannelProvider;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.cloud.kms.v1.DecryptRequest;
import com.google.cloud.kms.v1.DecryptResponse;
import com.google.cloud.kms.v1.EncryptRequest;
import com.google.cloud.kms.v1.EncryptResponse;
import com.google.cloud.kms.v1.KeyManagementServiceClient;
import com.google.cloud.kms.v1.KeyManagementServiceSettings;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestExchange;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.ApplicationProtocolConfig;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.grpc.netty.shaded.io.netty.handler.ssl.JdkSslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.OpenSslContextOption;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslProvider;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts and decrypts with a key of Google Cloud KMS, over gRPC or, with {@code --transport http}, over HTTP/JSON. It
 * was not tried against the real service.
 *
 * <p>Dependencies, of which only {@code Target} needs the testkit:
 *
 * <pre>
 * io.github.pqtls:pq-jsse:0.3.0
 * io.github.pqtls:pq-testkit:0.3.0
 * com.google.cloud:google-cloud-kms:2.105.0
 * com.google.auth:google-auth-library-oauth2-http:1.57.0
 * </pre>
 */
public final class GoogleKms {
    public static void main(String[] args) throws IOException {
        try (Target target = new Target(args)) {
            PqSslContext tls = PqSslContext.builder()
                    .trustedCertificates(target.ca)
                    .handshakeListener(h -> System.out.println("Negotiated " + h.group() + " on " + h.tlsVersion()))
                    .build();
            KeyManagementServiceSettings settings = (target.grpc ? overGrpc(tls) : overHttp(tls))
                    .setEndpoint(target.endpoint.getHost() + ":"
                            + (target.endpoint.getPort() < 0 ? 443 : target.endpoint.getPort()))
                    // Credentials that fetch their own tokens use a transport of their own, which their builders let
                    // you set.
                    .setCredentialsProvider(FixedCredentialsProvider.create(
                            GoogleCredentials.create(new AccessToken(target.token, null))))
                    .build();

            try (KeyManagementServiceClient kms = KeyManagementServiceClient.create(settings)) {
                ByteString secret = ByteString.copyFromUtf8("Still secret tomorrow.");
                ByteString ciphertext = kms.encrypt(target.key, secret).getCiphertext();
                if (!secret.equals(kms.decrypt(target.key, ciphertext).getPlaintext())) {
                    throw new IllegalStateException(
                            "The text that was decrypted differs from the one that was encrypted.");
                }
                System.out.println("Encrypted a text and decrypted it, and it matches");
            }
        }
    }

    /** The Netty classes here are gRPC's own copies, from {@code io.grpc.netty.shaded}. */
    static KeyManagementServiceSettings.Builder overGrpc(PqSslContext tls) {
        ApplicationProtocolConfig http2 = new ApplicationProtocolConfig(
                ApplicationProtocolConfig.Protocol.ALPN,
                ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                "h2");
        SslContext netty = new JdkSslContext(
                tls.sslContext(), true, null, IdentityCipherSuiteFilter.INSTANCE, http2, ClientAuth.NONE, null, false);
        TransportChannelProvider channels = KeyManagementServiceSettings.defaultGrpcTransportProviderBuilder()
                .setChannelConfigurator(channel -> ((NettyChannelBuilder) channel).sslContext(netty))
                .build();
        return KeyManagementServiceSettings.newBuilder().setTransportChannelProvider(channels);
    }

    static KeyManagementServiceSettings.Builder overHttp(PqSslContext tls) {
        TransportChannelProvider channels = KeyManagementServiceSettings.defaultHttpJsonTransportProviderBuilder()
                .setHttpTransport(new NetHttpTransport.Builder()
                        .setSslSocketFactory(tls.sslContext().getSocketFactory())
                        .build())
                .build();
        return KeyManagementServiceSettings.newHttpJsonBuilder().setTransportChannelProvider(channels);
    }

    /** Where the sample runs. Your own code needs none of this. */
    private static final class Target implements AutoCloseable {
        private static final String USAGE =
                "[--transport grpc|http] [--endpoint URL --key NAME --token-file FILE [--ca FILE]]";
        private static final String SERVICE = "google.cloud.kms.v1.KeyManagementService";
        final boolean grpc;
        final URI endpoint;
        final String key;
        final String token;
        final @Nullable Path ca;
        private final Map<ByteString, ByteString> plaintexts = new ConcurrentHashMap<>();
        private @Nullable TestEndpoint standIn;
        private @Nullable Server grpcStandIn;

        Target(String[] args) throws IOException {
            Map<String, String> flags = new HashMap<>();
            for (int i = 0; i < args.length; i += 2) {
                boolean valid = args[i].matches("--(transport|endpoint|key|token-file|ca)") && i + 1 < args.length;
                if (!valid || args[i + 1].startsWith("--") || flags.put(args[i], args[i + 1]) != null) {
                    throw new IllegalArgumentException(
                            "Unknown, incomplete or repeated: " + args[i] + ". Usage: " + USAGE);
                }
            }
            String transport = flags.getOrDefault("--transport", "grpc");
            flags.remove("--transport");
            if (!transport.matches("grpc|http")) {
                throw new IllegalArgumentException("There is no transport " + transport + ". Usage: " + USAGE);
            }
            grpc = transport.equals("grpc");
            if (flags.isEmpty()) {
                key = "projects/sample/locations/global/keyRings/sample/cryptoKeys/sample";
                token = "stand-in";
                standIn = TestEndpoint.builder().handler(this::serveJson).start();
                ca = standIn.caFile();
                if (grpc) {
                    grpcStandIn = serveGrpc(standIn.ca().issue(KeyType.RSA_2048, "localhost"));
                }
                endpoint = URI.create(
                        "https://localhost:" + (grpcStandIn != null ? grpcStandIn.getPort() : standIn.port()));
                System.out.println("Using a stand-in for Google Cloud KMS. For the real one: " + USAGE);
            } else {
                if (!flags.getOrDefault("--endpoint", "").startsWith("https://")
                        || !flags.containsKey("--key")
                        || !flags.containsKey("--token-file")) {
                    throw new IllegalArgumentException(
                            "Give an https:// endpoint, a key and a token file, or none of them. Usage: " + USAGE);
                }
                endpoint = URI.create(flags.get("--endpoint"));
                key = flags.get("--key");
                token = Files.readString(Path.of(flags.get("--token-file"))).strip();
                // A client's own complaint about a bad header would quote the token.
                if (!token.matches("[!-~]+")) {
                    throw new IllegalArgumentException("--token-file must hold the token and nothing else.");
                }
                ca = flags.containsKey("--ca") ? Path.of(flags.get("--ca")) : null;
            }
        }

        /** The stand-in encrypts nothing. It keeps each plaintext under a random name. */
        private EncryptResponse encrypt(EncryptRequest request) {
            ByteString name = ByteString.copyFromUtf8(UUID.randomUUID().toString());
            plaintexts.put(name, request.getPlaintext());
            return EncryptResponse.newBuilder().setCiphertext(name).build();
        }

        private DecryptResponse decrypt(DecryptRequest request) {
            return DecryptResponse.newBuilder()
                    .setPlaintext(plaintexts.getOrDefault(request.getCiphertext(), ByteString.EMPTY))
                    .build();
        }

        private void serveJson(TestExchange exchange) throws IOException {
            String body = new String(exchange.body().readAllBytes(), UTF_8);
            Message answer;
            if (exchange.target().contains(":encrypt")) {
                EncryptRequest.Builder request = EncryptRequest.newBuilder();
                JsonFormat.parser().merge(body, request);
                answer = encrypt(request.build());
            } else {
                DecryptRequest.Builder request = DecryptRequest.newBuilder();
                JsonFormat.parser().merge(body, request);
                answer = decrypt(request.build());
            }
            exchange.respond(
                    200,
                    Map.of("Content-Type", "application/json"),
                    JsonFormat.printer().print(answer).getBytes(UTF_8));
        }

        /** The testkit has no HTTP/2, so this is gRPC's own server. It accepts no key exchange but X25519MLKEM768. */
        private Server serveGrpc(TestCertificate certificate) throws IOException {
            SslContextBuilder ssl = SslContextBuilder.forServer(certificate.privateKey(), certificate.chain())
                    .protocols("TLSv1.3")
                    .option(OpenSslContextOption.GROUPS, new String[] {"X25519MLKEM768"});
            return NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .sslContext(
                            GrpcSslContexts.configure(ssl, SslProvider.OPENSSL).build())
                    .addService(ServerServiceDefinition.builder(SERVICE)
                            .addMethod(method(
                                    "Encrypt",
                                    EncryptRequest.getDefaultInstance(),
                                    EncryptResponse.getDefaultInstance(),
                                    this::encrypt))
                            .addMethod(method(
                                    "Decrypt",
                                    DecryptRequest.getDefaultInstance(),
                                    DecryptResponse.getDefaultInstance(),
                                    this::decrypt))
                            .build())
                    .build()
                    .start();
        }

        private static <Q extends Message, A extends Message> ServerMethodDefinition<Q, A> method(
                String name, Q request, A answer, Function<Q, A> body) {
            return ServerMethodDefinition.create(
                    MethodDescriptor.newBuilder(ProtoUtils.marshaller(request), ProtoUtils.marshaller(answer))
                            .setType(MethodDescriptor.MethodType.UNARY)
                            .setFullMethodName(SERVICE + "/" + name)
                            .build(),
                    ServerCalls.asyncUnaryCall((received, responses) -> {
                        responses.onNext(body.apply(received));
                        responses.onCompleted();
                    }));
        }

        @Override
        public void close() {
            if (grpcStandIn != null) {
                grpcStandIn.shutdownNow();
            } else if (standIn != null) {
                System.out.println("The stand-in counted these requests: "
                        + standIn.counts().requestsByGroup());
            }
            if (standIn != null) {
                standIn.close();
            }
        }
    }
}
