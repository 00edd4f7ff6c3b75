package io.github.pqtls.samples;

import io.github.pqtls.PqClientBuilder;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import javax.crypto.Cipher;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.AlgorithmSpec;
import software.amazon.awssdk.services.kms.model.ExpirationModelType;
import software.amazon.awssdk.services.kms.model.GetParametersForImportResponse;
import software.amazon.awssdk.services.kms.model.KmsInvalidStateException;
import software.amazon.awssdk.services.kms.model.NotFoundException;
import software.amazon.awssdk.services.kms.model.OriginType;
import software.amazon.awssdk.services.kms.model.WrappingKeySpec;

/**
 * Imports your own key material into KMS. It travels wrapped with RSA, which a quantum computer breaks, so the TLS key
 * exchange is all that protects a recording of it.
 *
 * <p>Dependencies, of which only {@code Target} needs the testkit:
 *
 * <pre>
 * io.github.pqtls:pq-client:0.3.0
 * io.github.pqtls:pq-testkit:0.3.0
 * software.amazon.awssdk:kms:2.59.7
 * </pre>
 */
public final class ImportKeyMaterial {
    public static void main(String[] args) throws GeneralSecurityException {
        PqHttpClient.Builder http = PqHttpClient.builder()
                .handshakeListener(h -> System.out.println("Negotiated " + h.group() + " on " + h.tlsVersion()));
        try (Target target = new Target(args);
                KmsClient kms = KmsClient.builder()
                        .httpClientBuilder(http.applyMutation(target::trust))
                        // A new key, and then its new state, take a moment to reach every KMS host.
                        .overrideConfiguration(c -> c.retryStrategy(r -> r.maxAttempts(8)
                                .retryOnException(NotFoundException.class)
                                .retryOnException(KmsInvalidStateException.class)))
                        .applyMutation(target::aim)
                        .build()) {
            String keyId = kms.createKey(r -> r.origin(OriginType.EXTERNAL).description("pq-tls sample"))
                    .keyMetadata()
                    .arn();
            System.out.println("Created " + keyId);
            try {
                // Yours comes from your HSM, and you keep a copy: KMS never gives it back.
                byte[] material = new byte[32];
                new SecureRandom().nextBytes(material);
                importMaterial(kms, keyId, material);
                System.out.println("Imported 256 bits of key material");

                SdkBytes ciphertext = kms.encrypt(r -> r.keyId(keyId).plaintext(SdkBytes.fromUtf8String("Hello")))
                        .ciphertextBlob();
                System.out.println(
                        "The key works: it made a ciphertext of " + ciphertext.asByteArray().length + " bytes");
            } finally {
                kms.scheduleKeyDeletion(r -> r.keyId(keyId).pendingWindowInDays(7));
                System.out.println("Scheduled the key's deletion in 7 days");
            }
        }
    }

    static void importMaterial(KmsClient kms, String keyId, byte[] material) throws GeneralSecurityException {
        GetParametersForImportResponse parameters = kms.getParametersForImport(r -> r.keyId(keyId)
                .wrappingAlgorithm(AlgorithmSpec.RSAES_OAEP_SHA_256)
                .wrappingKeySpec(WrappingKeySpec.RSA_2048));
        PublicKey wrappingKey = KeyFactory.getInstance("RSA")
                .generatePublic(new X509EncodedKeySpec(parameters.publicKey().asByteArray()));

        // Spelt out, because the JDK would use SHA-1 for MGF1, and KMS rejects that.
        OAEPParameterSpec oaep =
                new OAEPParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT);
        Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPPadding");
        cipher.init(Cipher.ENCRYPT_MODE, wrappingKey, oaep);
        SdkBytes wrapped = SdkBytes.fromByteArray(cipher.doFinal(material));

        kms.importKeyMaterial(r -> r.keyId(keyId)
                .importToken(parameters.importToken())
                .encryptedKeyMaterial(wrapped)
                .expirationModel(ExpirationModelType.KEY_MATERIAL_DOES_NOT_EXPIRE));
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
