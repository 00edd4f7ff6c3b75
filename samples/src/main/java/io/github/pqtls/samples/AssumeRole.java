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
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/**
 * Assumes a role with STS and calls KMS as that role, both under one preference. STS answers with secret keys, and a
 * credentials provider that is given no STS client builds its own, which enforces nothing.
 *
 * <p>{@code --role} names a role that you may assume and that may call {@code kms:GenerateRandom}. If an STS endpoint
 * has no post-quantum TLS, the sample is refused, and no credentials travel.
 *
 * <p>Dependencies, of which only {@code Target} needs the testkit:
 *
 * <pre>
 * io.github.pqtls:pq-client:0.3.0
 * io.github.pqtls:pq-testkit:0.3.0
 * software.amazon.awssdk:kms:2.59.7
 * software.amazon.awssdk:sts:2.59.7
 * </pre>
 */
public final class AssumeRole {
    public static void main(String[] args) {
        try (Target target = new Target(args);
                PqHttpClient http = PqHttpClient.builder()
                        .handshakeListener(h -> System.out.println("Negotiated " + h.group() + " on " + h.tlsVersion()))
                        .applyMutation(target::trust)
                        .build();
                StsClient sts = StsClient.builder()
                        .httpClient(http)
                        .applyMutation(target::aim)
                        .build();
                StsAssumeRoleCredentialsProvider role = StsAssumeRoleCredentialsProvider.builder()
                        .stsClient(sts)
                        .refreshRequest(
                                r -> r.roleArn(target.flags.get("--role")).roleSessionName("pq-tls-sample"))
                        .build();
                KmsClient kms = KmsClient.builder()
                        .httpClient(http)
                        .applyMutation(target::aim)
                        .credentialsProvider(role)
                        .build()) {
            kms.generateRandom(r -> r.numberOfBytes(32));
            System.out.println("Called KMS as " + target.flags.get("--role"));
            System.out.println(
                    "Requests to STS and KMS by group: " + http.stats().requestsByGroup());
        }
    }

    /** Where the sample runs. Your own code needs none of this. */
    private static final class Target implements AutoCloseable {
        private static final String USAGE = "[--region REGION] [--endpoint URL [--ca FILE]] [--role ARN]";
        private final Map<String, String> flags = new HashMap<>();
        private @Nullable TestEndpoint embedded;

        Target(String[] args) {
            for (int i = 0; i < args.length; i += 2) {
                boolean valid = args[i].matches("--(region|endpoint|ca|role)") && i + 1 < args.length;
                if (!valid || args[i + 1].startsWith("--") || flags.put(args[i], args[i + 1]) != null) {
                    throw new IllegalArgumentException(
                            "Unknown, incomplete or repeated: " + args[i] + ". Usage: " + USAGE);
                }
            }
            String endpoint = flags.get("--endpoint");
            if (endpoint == null ? flags.containsKey("--ca") : !endpoint.startsWith("https://")) {
                throw new IllegalArgumentException("--endpoint takes an https:// URL; --ca needs it. Usage: " + USAGE);
            }
            if (!flags.containsKey("--role") && !flags.isEmpty()) {
                throw new IllegalArgumentException("--region and --endpoint need --role. Usage: " + USAGE);
            }
            flags.putIfAbsent("--role", "arn:aws:iam::111122223333:role/sample");
            if (flags.containsKey("--region") || endpoint != null) {
                System.out.println(
                        "This creates a role session of an hour, and makes a KMS call. AWS bills for the call.");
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
