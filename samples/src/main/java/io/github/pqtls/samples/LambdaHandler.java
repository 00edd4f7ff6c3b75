package io.github.pqtls.samples;

import io.github.pqtls.PqClientBuilder;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.KmsClientBuilder;

/**
 * An AWS Lambda function that issues session tokens from KMS's random bytes. Lambda makes one instance for each
 * execution environment, so the client and its connection outlive an invocation. The handler setting is
 * {@code io.github.pqtls.samples.LambdaHandler::handleRequest}; {@code main} stands in for the runtime.
 *
 * <p>Dependencies, of which only {@code Target} needs the testkit:
 *
 * <pre>
 * io.github.pqtls:pq-client:0.3.0
 * io.github.pqtls:pq-testkit:0.3.0
 * software.amazon.awssdk:kms:2.59.7
 * </pre>
 */
public final class LambdaHandler {
    private final KmsClient kms;

    /** Lambda calls this in its init phase, with the region and the credentials in the environment. */
    public LambdaHandler() {
        this(KmsClient.builder(), PqHttpClient.builder());
    }

    private LambdaHandler(KmsClientBuilder client, PqHttpClient.Builder http) {
        // With SnapStart, add org.crac:crac, and the client closes its connections before the snapshot.
        // Lambda freezes the process between invocations, so a tuner or minIdleConnections could do nothing.
        // The pool checks a connection's age when it lends it, and a short read timeout leaves time to retry on one
        // that died.
        http.readTimeout(Duration.ofSeconds(3))
                .handshakeListener(h -> System.out.println("Negotiated " + h.group() + " on " + h.tlsVersion()));
        kms = client.httpClientBuilder(http).build();
    }

    public Map<String, String> handleRequest(Map<String, String> event) {
        byte[] random = kms.generateRandom(r -> r.numberOfBytes(32)).plaintext().asByteArray();
        String token = Base64.getUrlEncoder().withoutPadding().encodeToString(random);
        return Map.of("user", event.getOrDefault("user", "anonymous"), "token", token);
    }

    public static void main(String[] args) {
        try (Target target = new Target(args)) {
            LambdaHandler function = new LambdaHandler(
                    KmsClient.builder().applyMutation(target::aim),
                    PqHttpClient.builder().applyMutation(target::trust));
            try (function.kms) {
                for (String user : List.of("first", "second", "third")) {
                    Map<String, String> response = function.handleRequest(Map.of("user", user));
                    System.out.println("Issued a token to the " + response.get("user") + " caller");
                }
            }
        }
    }

    /** Where the sample runs. Your own code needs none of this. */
    private static final class Target implements AutoCloseable {
        private static final String USAGE = "[--region REGION] [--endpoint URL [--ca FILE]]";
        private final Map<String, String> flags = new HashMap<>();
        private @Nullable TestEndpoint embedded;

        Target(String[] args) {
            for (int i = 0; i < args.length; i += 2) {
                boolean valid = args[i].matches("--(region|endpoint|ca)") && i + 1 < args.length;
                if (!valid || args[i + 1].startsWith("--") || flags.put(args[i], args[i + 1]) != null) {
                    throw new IllegalArgumentException(
                            "Unknown, incomplete or repeated: " + args[i] + ". Usage: " + USAGE);
                }
            }
            String endpoint = flags.get("--endpoint");
            if (endpoint == null ? flags.containsKey("--ca") : !endpoint.startsWith("https://")) {
                throw new IllegalArgumentException("--endpoint takes an https:// URL; --ca needs it. Usage: " + USAGE);
            }
            if (flags.containsKey("--region") || endpoint != null) {
                System.out.println("This creates nothing, and makes 3 KMS calls. AWS bills for them.");
            } else {
                embedded = TestEndpoint.start();
                flags.putAll(Map.of(
                        "--endpoint",
                        embedded.uri().toString(),
                        "--ca",
                        embedded.caFile().toString()));
                System.out.println("Using an embedded endpoint. For AWS, pass --region.");
            }
        }

        void trust(PqClientBuilder<?> http) {
            http.trustedCertificates(flags.containsKey("--ca") ? Path.of(flags.get("--ca")) : null);
            if (embedded != null) {
                http.proxyConfiguration(
                        ProxyConfiguration.builder().nonProxyHosts(Set.of("*")).build());
            }
        }

        void aim(AwsClientBuilder<?, ?> client) {
            client.region(Region.of(flags.getOrDefault("--region", "us-east-1")));
            client.endpointOverride(flags.containsKey("--endpoint") ? URI.create(flags.get("--endpoint")) : null);
            if (embedded != null) {
                client.credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("a", "b")));
                client.fipsEnabled(false).dualstackEnabled(false).defaultsMode(DefaultsMode.STANDARD);
            }
        }

        @Override
        public void close() {
            if (embedded != null) {
                embedded.close();
            }
        }
    }
}
