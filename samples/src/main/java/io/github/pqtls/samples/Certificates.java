package io.github.pqtls.samples;

import io.github.pqtls.PqClientBuilder;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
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
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.acm.AcmClient;
import software.amazon.awssdk.services.acm.model.CertificateDetail;
import software.amazon.awssdk.services.acm.model.CertificateExport;
import software.amazon.awssdk.services.acm.model.CertificateStatus;
import software.amazon.awssdk.services.acm.model.CertificateType;
import software.amazon.awssdk.services.acm.model.ExportCertificateResponse;
import software.amazon.awssdk.services.acm.model.KeyAlgorithm;
import software.amazon.awssdk.services.acm.model.ResourceNotFoundException;
import software.amazon.awssdk.services.acm.model.ValidationMethod;

/**
 * Requests or imports an ACM certificate, then describes, lists and exports it. Import and export carry a private key.
 *
 * <p>{@code --import} and {@code --key} name PEM files to import instead of requesting. On AWS a request stays
 * PENDING_VALIDATION, and an imported certificate is never exportable: to see an export there, name an issued
 * certificate of yours with {@code --arn}. That one is not deleted.
 *
 * <p>Dependencies, of which only {@code Target} needs the testkit:
 *
 * <pre>
 * io.github.pqtls:pq-client:0.3.0
 * io.github.pqtls:pq-testkit:0.3.0
 * software.amazon.awssdk:acm:2.59.7
 * </pre>
 */
public final class Certificates {
    public static void main(String[] args) throws IOException {
        PqHttpClient.Builder http = PqHttpClient.builder()
                .handshakeListener(h -> System.out.println("Negotiated " + h.group() + " on " + h.tlsVersion()));
        try (Target target = new Target(args);
                AcmClient acm = AcmClient.builder()
                        .httpClientBuilder(http.applyMutation(target::trust))
                        // ACM takes several seconds to find a new certificate.
                        .overrideConfiguration(c -> c.retryStrategy(
                                r -> r.maxAttempts(8).retryOnException(ResourceNotFoundException.class)))
                        .applyMutation(target::aim)
                        .build()) {
            Map<String, String> flags = target.flags;
            if (flags.containsKey("--arn")) {
                inspect(acm, flags.get("--arn"));
                return;
            }
            String arn = flags.containsKey("--import")
                    ? importFiles(acm, Path.of(flags.get("--import")), Path.of(flags.get("--key")))
                    : request(acm, "pq-tls-sample.example.com");
            System.out.println("Created " + arn);
            try {
                inspect(acm, arn);
            } finally {
                acm.deleteCertificate(r -> r.certificateArn(arn));
                System.out.println("Deleted the certificate");
            }
        }
    }

    static String request(AcmClient acm, String domain) {
        return acm.requestCertificate(r -> r.domainName(domain)
                        .validationMethod(ValidationMethod.DNS)
                        .options(o -> o.export(CertificateExport.ENABLED)))
                .certificateArn();
    }

    static String importFiles(AcmClient acm, Path certificateFile, Path keyFile) throws IOException {
        SdkBytes certificate = SdkBytes.fromByteArray(Files.readAllBytes(certificateFile));
        SdkBytes key = SdkBytes.fromByteArray(Files.readAllBytes(keyFile));
        return acm.importCertificate(r -> r.certificate(certificate).privateKey(key))
                .certificateArn();
    }

    static void inspect(AcmClient acm, String arn) {
        CertificateDetail detail =
                acm.describeCertificate(r -> r.certificateArn(arn)).certificate();
        System.out.println(
                "Described " + detail.domainName() + ": " + detail.typeAsString() + ", " + detail.statusAsString());

        // Without the key types, ACM lists RSA-1024 and RSA-2048 certificates only.
        acm.listCertificatesPaginator(r -> r.includes(f -> f.keyTypes(KeyAlgorithm.knownValues())))
                .certificateSummaryList()
                .forEach(summary -> System.out.println("Listed " + summary.certificateArn()));

        if (detail.type() == CertificateType.IMPORTED) {
            System.out.println("Not exported: ACM does not give back an imported key");
        } else if (detail.status() != CertificateStatus.ISSUED) {
            System.out.println("Not exported: ACM issues a certificate only once its domain is validated");
        } else {
            // You would keep the passphrase, and store the key beside the certificate and its chain.
            SdkBytes passphrase = SdkBytes.fromUtf8String(UUID.randomUUID().toString());
            ExportCertificateResponse exported =
                    acm.exportCertificate(r -> r.certificateArn(arn).passphrase(passphrase));
            System.out.println("Exported it, with an encrypted private key of "
                    + exported.privateKey().length() + " bytes");
        }
    }

    /** Where the sample runs. Your own code needs none of this. */
    private static final class Target implements AutoCloseable {
        private static final String USAGE =
                "[--region REGION] [--endpoint URL [--ca FILE]] [--import FILE --key FILE | --arn ARN]";
        private final Map<String, String> flags = new HashMap<>();
        private @Nullable TestEndpoint embedded;

        Target(String[] args) {
            for (int i = 0; i < args.length; i += 2) {
                boolean valid = args[i].matches("--(region|endpoint|ca|import|key|arn)") && i + 1 < args.length;
                if (!valid || args[i + 1].startsWith("--") || flags.put(args[i], args[i + 1]) != null) {
                    throw new IllegalArgumentException(
                            "Unknown, incomplete or repeated: " + args[i] + ". Usage: " + USAGE);
                }
            }
            String endpoint = flags.get("--endpoint");
            if (endpoint == null ? flags.containsKey("--ca") : !endpoint.startsWith("https://")) {
                throw new IllegalArgumentException("--endpoint takes an https:// URL; --ca needs it. Usage: " + USAGE);
            }
            if (flags.containsKey("--import") != flags.containsKey("--key")
                    || (flags.containsKey("--import") && flags.containsKey("--arn"))) {
                throw new IllegalArgumentException("--import needs --key, and no --arn. Usage: " + USAGE);
            }
            if (flags.containsKey("--region") || endpoint != null) {
                System.out.println(
                        "Without --arn this creates a certificate and deletes it. AWS bills for one that it issues.");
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
