package io.github.pqtls.samples.clouds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.encryptionsdk.AwsCrypto;
import io.github.pqtls.PqClientBuilder;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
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
import software.amazon.awssdk.services.kms.model.NotFoundException;
import software.amazon.cryptography.materialproviders.IKeyring;
import software.amazon.cryptography.materialproviders.MaterialProviders;
import software.amazon.cryptography.materialproviders.model.CreateAwsKmsKeyringInput;
import software.amazon.cryptography.materialproviders.model.MaterialProvidersConfig;

/**
 * Encrypts and decrypts with the AWS Encryption SDK, whose KMS keyring fetches each data key through our client.
 *
 * <p>Use a keyring that takes a {@code KmsClient}, as here. The multi-keyrings build clients of their own unless you give
 * them a client supplier; pq-tls's guard reports those.
 *
 * <p>Dependencies, of which only {@code Target} needs the testkit:
 *
 * <pre>
 * io.github.pqtls:pq-client:0.3.0
 * io.github.pqtls:pq-testkit:0.3.0
 * software.amazon.awssdk:kms:2.59.7
 * com.amazonaws:aws-encryption-sdk-java:3.0.2
 * </pre>
 */
public final class EncryptionSdk {
    /** Not secret. KMS unwraps the data key only for the same context, and logs it in CloudTrail. */
    private static final Map<String, String> CONTEXT = Map.of("purpose", "pq-tls sample");

    public static void main(String[] args) {
        PqHttpClient.Builder http = PqHttpClient.builder()
                .handshakeListener(h -> System.out.println("Negotiated " + h.group() + " on " + h.tlsVersion()));
        try (Target target = new Target(args);
                KmsClient kms = KmsClient.builder()
                        .httpClientBuilder(http.applyMutation(target::trust))
                        // A new key takes a moment to reach every KMS host.
                        .overrideConfiguration(
                                c -> c.retryStrategy(r -> r.maxAttempts(8).retryOnException(NotFoundException.class)))
                        .applyMutation(target::aim)
                        .build()) {
            String keyArn = kms.createKey(r -> r.description("pq-tls sample"))
                    .keyMetadata()
                    .arn();
            System.out.println("Created " + keyArn);
            try {
                roundTrip(kms, keyArn);
            } finally {
                kms.scheduleKeyDeletion(r -> r.keyId(keyArn).pendingWindowInDays(7));
                System.out.println("Scheduled the key's deletion in 7 days");
            }
        }
    }

    static void roundTrip(KmsClient kms, String keyArn) {
        IKeyring keyring = MaterialProviders.builder()
                .MaterialProvidersConfig(MaterialProvidersConfig.builder().build())
                .build()
                .CreateAwsKmsKeyring(CreateAwsKmsKeyringInput.builder()
                        .kmsClient(kms)
                        .kmsKeyId(keyArn)
                        .build());
        AwsCrypto crypto = AwsCrypto.standard();

        byte[] secret = "Still secret tomorrow.".getBytes(UTF_8);
        byte[] message = crypto.encryptData(keyring, secret, CONTEXT).getResult();
        if (!Arrays.equals(secret, crypto.decryptData(keyring, message, CONTEXT).getResult())) {
            throw new IllegalStateException("The text that was decrypted differs from the one that was encrypted.");
        }
        System.out.println("Encrypted a text and decrypted it, and it matches");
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
                System.out.println("This creates a KMS key and schedules its deletion. AWS bills for that.");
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
