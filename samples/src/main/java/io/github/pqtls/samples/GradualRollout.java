package io.github.pqtls.samples;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.PqAsyncHttpClient;
import io.github.pqtls.PqClientBuilder;
import io.github.pqtls.PqStats;
import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;

/**
 * Moves a service to post-quantum TLS without an outage: prefer it, watch the counts, then require it. In production
 * each stage is a deployment, and you watch for days.
 *
 * <p>Dependencies, of which only {@code Target} needs the testkit:
 *
 * <pre>
 * io.github.pqtls:pq-client:0.3.0
 * io.github.pqtls:pq-testkit:0.3.0
 * software.amazon.awssdk:kms:2.59.7
 * </pre>
 */
public final class GradualRollout {
    public static void main(String[] args) {
        try (Target target = new Target(args)) {
            System.out.println("1. Prefer: an endpoint without post-quantum TLS still works, and is counted");
            PqStats seen = serve(CipherPreference.preferPostQuantum(), target);

            System.out.println("2. Watch: " + seen.classicalHandshakes() + " of " + seen.handshakes()
                    + " handshakes were classical, and " + seen.plaintextRequests() + " requests had no TLS");
            if (seen.classicalHandshakes() > 0 || seen.plaintextRequests() > 0) {
                System.out.println("3. Do not require it yet. `pqtls probe` tells which addresses lack it");
                return;
            }

            System.out.println("3. Require: from now on a classical endpoint gets no request");
            serve(CipherPreference.requirePostQuantum(), target);
        }
    }

    /** One deployment of the service, whose traffic is ten calls at once. */
    private static PqStats serve(CipherPreference preference, Target target) {
        try (PqAsyncHttpClient http = PqAsyncHttpClient.builder()
                        .cipherPreference(preference)
                        .applyMutation(target::trust)
                        .build();
                KmsAsyncClient kms = KmsAsyncClient.builder()
                        .httpClient(http)
                        .applyMutation(target::aim)
                        .build()) {
            Stream.generate(() -> kms.generateRandom(r -> r.numberOfBytes(32)))
                    .limit(10)
                    .toList()
                    .forEach(CompletableFuture::join);
            PqStats stats = http.stats();
            System.out.println("   Requests by group: " + stats.requestsByGroup());
            return stats;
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
                System.out.println("This creates nothing, and makes up to 20 KMS calls. AWS bills for them.");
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
