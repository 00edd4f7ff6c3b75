package io.github.pqtls.samples;

import io.github.pqtls.PqAsyncHttpClient;
import io.github.pqtls.PqClientBuilder;
import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.model.DataKeySpec;
import software.amazon.awssdk.services.kms.model.GenerateDataKeyResponse;
import software.amazon.awssdk.services.kms.model.NotFoundException;

/**
 * Encrypts a file under a new KMS data key, and decrypts it again, with the asynchronous client. {@code encrypt} and
 * {@code decrypt} return at once; only this program's main thread waits.
 *
 * <p>{@code --file} names a file of up to 16 MiB, which is only read. The encrypted copy is a new temporary file, and
 * is removed at the end, since its KMS key is deleted too.
 *
 * <p>Dependencies, of which only {@code Target} needs the testkit:
 *
 * <pre>
 * io.github.pqtls:pq-client:0.3.0
 * io.github.pqtls:pq-testkit:0.3.0
 * software.amazon.awssdk:kms:2.59.7
 * </pre>
 */
public final class AsyncEnvelopeEncryption {
    private static final int MAX_BYTES = 16 << 20;
    private static final int NONCE_BYTES = 12;
    private static final SecureRandom RANDOM = new SecureRandom();
    /** Not secret. KMS unwraps the data key only for the same context, and logs it in CloudTrail. */
    private static final Map<String, String> CONTEXT = Map.of("purpose", "pq-tls sample");

    public static void main(String[] args) throws IOException {
        PqAsyncHttpClient.Builder http = PqAsyncHttpClient.builder()
                .handshakeListener(h -> System.out.println("Negotiated " + h.group() + " on " + h.tlsVersion()));
        try (Target target = new Target(args);
                KmsAsyncClient kms = KmsAsyncClient.builder()
                        .httpClientBuilder(http.applyMutation(target::trust))
                        // A new key takes a moment to reach every KMS host.
                        .overrideConfiguration(
                                c -> c.retryStrategy(r -> r.maxAttempts(8).retryOnException(NotFoundException.class)))
                        .applyMutation(target::aim)
                        .build()) {
            String file = target.flags.get("--file");
            byte[] plaintext = file != null
                    ? read(Path.of(file))
                    : SdkBytes.fromUtf8String("Still secret tomorrow.").asByteArray();
            String keyId = kms.createKey(r -> r.description("pq-tls sample"))
                    .join()
                    .keyMetadata()
                    .arn();
            System.out.println("Created " + keyId);
            try {
                roundTrip(kms, keyId, plaintext);
            } finally {
                kms.scheduleKeyDeletion(r -> r.keyId(keyId).pendingWindowInDays(7))
                        .join();
                System.out.println("Scheduled the key's deletion in 7 days");
            }
        }
    }

    static CompletableFuture<byte[]> encrypt(KmsAsyncClient kms, String keyId, byte[] plaintext) {
        return kms.generateDataKey(
                        r -> r.keyId(keyId).keySpec(DataKeySpec.AES_256).encryptionContext(CONTEXT))
                .thenApply(dataKey -> seal(dataKey, plaintext));
    }

    static CompletableFuture<byte[]> decrypt(KmsAsyncClient kms, String keyId, byte[] envelope) {
        ByteBuffer parts = ByteBuffer.wrap(envelope);
        SdkBytes wrappedKey = SdkBytes.fromByteArray(take(parts, Short.toUnsignedInt(parts.getShort())));
        byte[] nonce = take(parts, NONCE_BYTES);
        byte[] ciphertext = take(parts, parts.remaining());
        return kms.decrypt(r -> r.keyId(keyId).ciphertextBlob(wrappedKey).encryptionContext(CONTEXT))
                .thenApply(dataKey -> aesGcm(Cipher.DECRYPT_MODE, dataKey.plaintext(), nonce, ciphertext));
    }

    /** An envelope is the wrapped key's length, the wrapped key, the nonce and the ciphertext. */
    private static byte[] seal(GenerateDataKeyResponse dataKey, byte[] plaintext) {
        byte[] wrappedKey = dataKey.ciphertextBlob().asByteArray();
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        byte[] ciphertext = aesGcm(Cipher.ENCRYPT_MODE, dataKey.plaintext(), nonce, plaintext);
        return ByteBuffer.allocate(Short.BYTES + wrappedKey.length + nonce.length + ciphertext.length)
                .putShort((short) wrappedKey.length)
                .put(wrappedKey)
                .put(nonce)
                .put(ciphertext)
                .array();
    }

    private static byte[] take(ByteBuffer envelope, int length) {
        byte[] part = new byte[length];
        envelope.get(part);
        return part;
    }

    private static byte[] aesGcm(int mode, SdkBytes key, byte[] nonce, byte[] input) {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(mode, new SecretKeySpec(key.asByteArray(), "AES"), new GCMParameterSpec(128, nonce));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM failed. Was the envelope changed?", e);
        }
    }

    private static void roundTrip(KmsAsyncClient kms, String keyId, byte[] plaintext) throws IOException {
        Path encrypted = Files.createTempFile("pq-tls-sample", ".enc");
        try {
            Files.write(encrypted, encrypt(kms, keyId, plaintext).join());
            System.out.println("Encrypted " + plaintext.length + " bytes into " + Files.size(encrypted));
            if (!Arrays.equals(
                    plaintext,
                    decrypt(kms, keyId, Files.readAllBytes(encrypted)).join())) {
                throw new IllegalStateException("The decrypted file differs from the original.");
            }
            System.out.println("Decrypted it, and it matches the original");
        } finally {
            Files.delete(encrypted);
        }
    }

    private static byte[] read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(MAX_BYTES + 1);
            if (content.length > MAX_BYTES) {
                throw new IllegalArgumentException(
                        file + " is over the limit of 16 MiB. The AWS Encryption SDK streams larger files.");
            }
            return content;
        }
    }

    /** Where the sample runs. Your own code needs none of this. */
    private static final class Target implements AutoCloseable {
        private static final String USAGE = "[--region REGION] [--endpoint URL [--ca FILE]] [--file FILE]";
        private final Map<String, String> flags = new HashMap<>();
        private @Nullable TestEndpoint embedded;

        Target(String[] args) {
            for (int i = 0; i < args.length; i += 2) {
                boolean valid = args[i].matches("--(region|endpoint|ca|file)") && i + 1 < args.length;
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
