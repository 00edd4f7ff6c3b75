package io.github.pqtls.samples.clouds;

import com.azure.core.credential.AccessToken;
import com.azure.core.http.HttpClient;
import com.azure.core.http.netty.NettyAsyncHttpClientBuilder;
import com.azure.core.util.BinaryData;
import com.azure.security.keyvault.keys.cryptography.CryptographyClient;
import com.azure.security.keyvault.keys.cryptography.CryptographyClientBuilder;
import com.azure.security.keyvault.keys.cryptography.models.KeyWrapAlgorithm;
import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestExchange;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Wraps a data key with an RSA key of Azure Key Vault, and unwraps it. It was not tried against the real service, and we
 * found no statement that the service offers a hybrid key exchange: {@code ./pqtls probe} tells.
 *
 * <p>This protects the data key on its way. The wrapped key is RSA ciphertext, which a quantum computer could open, so
 * keep that secret too, or wrap with an AES key of a Managed HSM.
 *
 * <p>Dependencies, of which only {@code Target} needs the testkit. Azure's version is that of azure-sdk-bom 1.3.8.
 *
 * <pre>
 * io.github.pqtls:pq-jsse:0.3.0
 * io.github.pqtls:pq-testkit:0.3.0
 * com.azure:azure-security-keyvault-keys:4.11.1
 * </pre>
 */
public final class AzureKeyVault {
    private static final SecureRandom RANDOM = new SecureRandom();

    public static void main(String[] args) throws IOException {
        try (Target target = new Target(args)) {
            PqSslContext tls = PqSslContext.builder()
                    .trustedCertificates(target.ca)
                    .handshakeListener(h -> System.out.println("Negotiated " + h.group() + " on " + h.tlsVersion()))
                    .build();
            CryptographyClientBuilder builder = new CryptographyClientBuilder()
                    .keyIdentifier(
                            target.endpoint.resolve("/keys/" + target.key).toString())
                    // A credential of azure-identity fetches its tokens itself. Give its builder the same HTTP client.
                    .credential(request -> Mono.just(new AccessToken(
                            target.token, OffsetDateTime.now(ZoneOffset.UTC).plusHours(1))))
                    .httpClient(httpClient(tls))
                    // The client would otherwise download the public key, and wrap by itself.
                    .disableKeyCaching();
            CryptographyClient keyVault = target.aim(builder).buildClient();

            byte[] dataKey = new byte[32];
            RANDOM.nextBytes(dataKey);
            byte[] wrapped =
                    keyVault.wrapKey(KeyWrapAlgorithm.RSA_OAEP_256, dataKey).getEncryptedKey();
            if (!Arrays.equals(
                    dataKey,
                    keyVault.unwrapKey(KeyWrapAlgorithm.RSA_OAEP_256, wrapped).getKey())) {
                throw new IllegalStateException("The key that was unwrapped differs from the one that was wrapped.");
            }
            System.out.println("Wrapped a data key and unwrapped it, and it matches");
        }
    }

    /** Azure's usual HTTP client, on post-quantum TLS. Any client builder of Azure's SDK takes it. */
    static HttpClient httpClient(PqSslContext tls) {
        SslContext netty = new JdkSslContext(
                tls.sslContext(),
                true,
                null,
                IdentityCipherSuiteFilter.INSTANCE,
                ApplicationProtocolConfig.DISABLED,
                ClientAuth.NONE,
                null,
                false);
        return new NettyAsyncHttpClientBuilder(reactor.netty.http.client.HttpClient.create()
                        .secure(ssl -> ssl.sslContext(netty))
                        // The JVM's name look-up, which Azure's builder also chooses when it makes the client.
                        .resolver(DefaultAddressResolverGroup.INSTANCE))
                .build();
    }

    /** Where the sample runs. Your own code needs none of this. */
    private static final class Target implements AutoCloseable {
        private static final String USAGE = "[--endpoint URL --key NAME --token-file FILE [--ca FILE]]";
        private static final String CHALLENGE =
                "Bearer authorization=\"https://localhost/tenant\", resource=\"https://vault.azure.net\"";
        final URI endpoint;
        final String key;
        final String token;
        final @Nullable Path ca;
        private final Map<String, String> dataKeys = new ConcurrentHashMap<>();
        private @Nullable TestEndpoint standIn;

        Target(String[] args) throws IOException {
            Map<String, String> flags = new HashMap<>();
            for (int i = 0; i < args.length; i += 2) {
                boolean valid = args[i].matches("--(endpoint|key|token-file|ca)") && i + 1 < args.length;
                if (!valid || args[i + 1].startsWith("--") || flags.put(args[i], args[i + 1]) != null) {
                    throw new IllegalArgumentException(
                            "Unknown, incomplete or repeated: " + args[i] + ". Usage: " + USAGE);
                }
            }
            if (flags.isEmpty()) {
                key = "sample";
                token = "stand-in";
                standIn = TestEndpoint.builder().handler(this::serve).start();
                endpoint = standIn.uri();
                ca = standIn.caFile();
                System.out.println("Using a stand-in for Azure Key Vault. For the real one: " + USAGE);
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

        /** The client checks that the challenge names the vault's own domain, which localhost is not in. */
        CryptographyClientBuilder aim(CryptographyClientBuilder builder) {
            return standIn == null ? builder : builder.disableChallengeResourceVerification();
        }

        /** Like Key Vault, the stand-in answers a call without a token with a challenge. It keeps each key under a random name. */
        private void serve(TestExchange exchange) {
            if (!exchange.headers("Authorization").equals(List.of("Bearer " + token))) {
                System.out.println("The stand-in sent its authentication challenge");
                exchange.respond(401, Map.of("WWW-Authenticate", CHALLENGE), new byte[0]);
                return;
            }
            String value = String.valueOf(
                    BinaryData.fromStream(exchange.body()).toObject(Map.class).get("value"));
            String answer;
            if (exchange.target().contains("/wrapkey")) {
                answer = UUID.randomUUID().toString();
                dataKeys.put(answer, value);
            } else {
                answer = dataKeys.getOrDefault(value, "");
            }
            exchange.respond(
                    200,
                    Map.of("Content-Type", "application/json"),
                    BinaryData.fromObject(Map.of("value", answer)).toBytes());
        }

        @Override
        public void close() {
            if (standIn != null) {
                System.out.println("The stand-in counted these requests: "
                        + standIn.counts().requestsByGroup());
                standIn.close();
            }
        }
    }
}
