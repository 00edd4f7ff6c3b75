package io.github.pqtls.samples;

import io.github.pqtls.PqClientBuilder;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;
import software.amazon.awssdk.services.secretsmanager.model.ResourceNotFoundException;

/**
 * Stores a secret in Secrets Manager, and reads it back.
 *
 * <p>Dependencies, of which only {@code Target} needs the testkit:
 *
 * <pre>
 * io.github.pqtls:pq-client:0.3.0
 * io.github.pqtls:pq-testkit:0.3.0
 * software.amazon.awssdk:secretsmanager:2.59.7
 * </pre>
 */
public final class Secrets {
    public static void main(String[] args) {
        PqHttpClient.Builder http = PqHttpClient.builder()
                .handshakeListener(h -> System.out.println("Negotiated " + h.group() + " on " + h.tlsVersion()));
        try (Target target = new Target(args);
                SecretsManagerClient secrets = SecretsManagerClient.builder()
                        .httpClientBuilder(http.applyMutation(target::trust))
                        // A new secret takes a moment to be readable everywhere.
                        .overrideConfiguration(c -> c.retryStrategy(
                                r -> r.maxAttempts(8).retryOnException(ResourceNotFoundException.class)))
                        .applyMutation(target::aim)
                        .build()) {
            String name = "pq-tls-sample-" + UUID.randomUUID();
            String password = "password-" + UUID.randomUUID();
            String arn = secrets.createSecret(r -> r.name(name).secretString(password))
                    .arn();
            System.out.println("Created " + arn);
            try {
                String stored = secrets.getSecretValue(r -> r.secretId(arn)).secretString();
                if (!password.equals(stored)) {
                    throw new IllegalStateException("The secret that was read differs from the one that was stored.");
                }
                System.out.println("Read the secret back, and it matches");
            } finally {
                secrets.deleteSecret(r -> r.secretId(arn).forceDeleteWithoutRecovery(true));
                System.out.println("Deleted the secret");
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
                System.out.println("This creates a secret and deletes it. AWS bills for that.");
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
