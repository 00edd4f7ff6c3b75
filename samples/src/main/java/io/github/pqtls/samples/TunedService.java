package io.github.pqtls.samples;

import io.github.pqtls.PqAsyncHttpClient;
import io.github.pqtls.PqClientBuilder;
import io.github.pqtls.PqMetric;
import io.github.pqtls.PqStats;
import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.tuning.PqTuning;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricPublisher;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsServiceClientConfiguration;
import software.amazon.awssdk.services.kms.endpoints.KmsEndpointProvider;

/**
 * A service whose pool tunes itself. It opens connections before it takes traffic, and publishes each call's key
 * exchange through the SDK's metrics.
 *
 * <p>Dependencies, of which only {@code Target} needs the testkit:
 *
 * <pre>
 * io.github.pqtls:pq-client:0.3.0
 * io.github.pqtls:pq-tuning:0.3.0
 * io.github.pqtls:pq-testkit:0.3.0
 * software.amazon.awssdk:kms:2.59.7
 * </pre>
 */
public final class TunedService {
    private static final int WIDTH = 8;

    public static void main(String[] args) throws InterruptedException {
        PqTuning tuning = PqTuning.auto();
        CallsByGroup metrics = new CallsByGroup();
        try (Target target = new Target(args);
                PqAsyncHttpClient http = PqAsyncHttpClient.builder()
                        .tuner(tuning)
                        .applyMutation(target::trust)
                        .build();
                KmsAsyncClient kms = KmsAsyncClient.builder()
                        .httpClient(http)
                        .overrideConfiguration(c -> c.addMetricPublisher(metrics))
                        .applyMutation(target::aim)
                        .build()) {
            // Handshakes only. Do it before reporting healthy: it fails if the endpoint has no post-quantum TLS.
            http.warmUp(endpointOf(kms), WIDTH).join();
            System.out.println("Warmed up " + http.stats().handshakesByGroup() + " on " + http.engine());

            for (int burst = 0; burst < 5; burst++) {
                Stream.generate(() -> kms.generateRandom(r -> r.numberOfBytes(32)))
                        .limit(WIDTH)
                        .toList()
                        .forEach(CompletableFuture::join);
                Thread.sleep(200);
            }

            PqStats stats = http.stats();
            System.out.println("Calls by group: " + metrics.calls);
            System.out.println("Calls that waited for a connection: " + stats.waitedRequests());
            System.out.println(tuning.explain());
        }
    }

    /** If your client uses FIPS or dual-stack endpoints, tell the resolver so too. */
    private static URI endpointOf(KmsAsyncClient kms) {
        KmsServiceClientConfiguration config = kms.serviceClientConfiguration();
        return config.endpointOverride()
                .orElseGet(() -> KmsEndpointProvider.defaultProvider()
                        .resolveEndpoint(p -> p.region(config.region()))
                        .join()
                        .endpointUrl()
                        .toUri());
    }

    /** Stands in for your metrics library. */
    private static final class CallsByGroup implements MetricPublisher {
        final Map<String, Long> calls = new ConcurrentHashMap<>();

        @Override
        public void publish(MetricCollection metrics) {
            metrics.metricValues(PqMetric.KEY_EXCHANGE_GROUP).forEach(group -> calls.merge(group, 1L, Long::sum));
            // A call holds its attempts, and an attempt holds the HTTP client's metrics.
            metrics.children().forEach(this::publish);
        }

        @Override
        public void close() {}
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
                System.out.println("This creates nothing, and makes 40 KMS calls. AWS bills for them.");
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
