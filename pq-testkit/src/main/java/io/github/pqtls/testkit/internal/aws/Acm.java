package io.github.pqtls.testkit.internal.aws;

import static io.github.pqtls.testkit.internal.aws.Members.honoured;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.internal.pki.Authority;
import io.github.pqtls.testkit.internal.pki.Keys;
import io.github.pqtls.testkit.internal.pki.Pem;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Certificate Manager. It issues from the endpoint's CA at once, with no domain validation. */
final class Acm {
    private static final Pattern DOMAIN =
            Pattern.compile("(\\*\\.)?((?!-)[A-Za-z0-9-]{1,63}(?<!-)\\.){1,126}(?!-)[A-Za-z0-9-]{2,63}(?<!-)");
    private static final Pattern PASSPHRASE = Pattern.compile("[\\p{ASCII}&&[^#$%]]+");
    private static final Duration TOKEN_LIFE = Duration.ofHours(1);

    private final Map<String, AcmCertificate> certificates = Collections.synchronizedMap(new LinkedHashMap<>());
    private final Map<Map<String, String>, String> arnByRequest = new HashMap<>();
    private final Authority ca;

    Acm(Authority ca) {
        this.ca = ca;
    }

    Map<String, Operation> operations() {
        Members request = honoured("DomainName", "SubjectAlternativeNames", "KeyAlgorithm", "CertificateAuthorityArn")
                .and("Options.Export", "IdempotencyToken")
                .ignored("ValidationMethod", "DomainValidationOptions", "Options.ValidationMethod")
                .ignored("Options.CertificateTransparencyLoggingPreference", "Tags")
                .onlyDefault("CertificateUsage", "CLIENT_AND_SERVER_AUTH");
        Members upload = honoured("CertificateArn", "Certificate", "PrivateKey", "CertificateChain")
                .ignored("Tags");
        Members arn = honoured("CertificateArn");
        return Map.of(
                "RequestCertificate", new Operation(request, this::request),
                "ImportCertificate", new Operation(upload, this::importCertificate),
                "DescribeCertificate", new Operation(arn, this::describe),
                "ListCertificates", new Operation(AcmListing.MEMBERS, this::list),
                "GetCertificate", new Operation(arn, in -> find(in).pem()),
                "ExportCertificate", new Operation(honoured("CertificateArn", "Passphrase"), this::export),
                "DeleteCertificate", new Operation(arn, this::delete));
    }

    private AcmCertificate find(Input in) {
        String arn = in.string("CertificateArn", 20, 2048);
        AcmCertificate certificate = certificates.get(arn);
        if (certificate == null) {
            throw new AwsException("ResourceNotFoundException", "Could not find certificate " + arn + ".");
        }
        return certificate;
    }

    private Output store(AcmCertificate certificate) {
        certificates.put(certificate.arn(), certificate);
        return new Output().with("CertificateArn", certificate.arn());
    }

    private static String newArn() {
        return Aws.arn("acm", "certificate/" + UUID.randomUUID());
    }

    private Output request(Input in) {
        if (!in.has("IdempotencyToken")) {
            return store(issue(in));
        }
        // A repeat must match in every member, so that a fixed token never yields another domain's certificate.
        Map<String, String> request = in.given();
        synchronized (arnByRequest) {
            AcmCertificate earlier = certificates.get(arnByRequest.get(request));
            AcmCertificate certificate =
                    earlier != null && earlier.created().plus(TOKEN_LIFE).isAfter(Instant.now()) ? earlier : issue(in);
            arnByRequest.put(request, certificate.arn());
            return store(certificate);
        }
    }

    private AcmCertificate issue(Input in) {
        List<String> names = Stream.concat(
                        Stream.of(in.string("DomainName", 1, 253)), in.list("SubjectAlternativeNames").stream())
                .distinct()
                .toList();
        for (String name : names) {
            if (name.length() > 253 || !DOMAIN.matcher(name).matches()) {
                throw AwsException.validation(
                        "\"" + name + "\" is not a fully qualified domain name, such as www.example.com");
            }
        }
        KeyPair keys = switch (in.optionalChoice("KeyAlgorithm", "RSA_2048", "EC_prime256v1", "EC_secp384r1")) {
            case "EC_prime256v1" -> Keys.newEc("secp256r1");
            case "EC_secp384r1" -> Keys.newEc("secp384r1");
            default -> Keys.forLeaf(KeyType.RSA_2048);
        };
        boolean privateCa = in.has("CertificateAuthorityArn");
        boolean exportable = privateCa
                || in.object("Options")
                        .optionalChoice("Export", "DISABLED", "ENABLED")
                        .equals("ENABLED");
        return new AcmCertificate(
                newArn(),
                privateCa ? AcmCertificate.Type.PRIVATE : AcmCertificate.Type.AMAZON_ISSUED,
                ca.issue(keys.getPublic(), names, Instant.now().plus(Authority.LEAF_LIFE)),
                Pem.of(ca.certificate()),
                exportable ? keys.getPrivate() : null,
                Instant.now());
    }

    private Output importCertificate(Input in) {
        List<X509Certificate> given = AcmKeys.certificates("Certificate", in.blob("Certificate", 1, 32_768));
        if (given.size() > 1) {
            throw AwsException.validation(
                    "Certificate holds more than one certificate; put the others in CertificateChain");
        }
        X509Certificate leaf = given.get(0);
        try {
            leaf.checkValidity();
        } catch (CertificateException e) {
            throw AwsException.validation("The certificate has expired or is not yet valid");
        }
        AcmKeys.checkKey(leaf, in.blob("PrivateKey", 1, 5120));
        String chain = !in.has("CertificateChain")
                ? ""
                : AcmKeys.certificates("CertificateChain", in.blob("CertificateChain", 1, 2_097_152)).stream()
                        .map(Pem::of)
                        .collect(Collectors.joining());
        AcmCertificate replaced = in.has("CertificateArn") ? find(in) : null;
        if (replaced != null && replaced.type() != AcmCertificate.Type.IMPORTED) {
            throw AwsException.validation("Only an imported certificate can be imported again");
        }
        return store(new AcmCertificate(
                replaced != null ? replaced.arn() : newArn(),
                AcmCertificate.Type.IMPORTED,
                leaf,
                chain,
                null,
                Instant.now()));
    }

    private Output describe(Input in) {
        return new Output().with("Certificate", find(in).detail());
    }

    private Output list(Input in) {
        return AcmListing.page(in, List.copyOf(certificates.values()));
    }

    private Output export(Input in) {
        AcmCertificate certificate = find(in);
        String passphrase = new String(in.blob("Passphrase", 4, 128), ISO_8859_1);
        if (!PASSPHRASE.matcher(passphrase).matches()) {
            throw AwsException.validation("The passphrase must be ASCII, without #, $ or %");
        }
        PrivateKey key = certificate.exportableKey();
        if (key == null) {
            throw AwsException.validation(certificate.arn() + " cannot be exported: "
                    + (certificate.type() == AcmCertificate.Type.IMPORTED
                            ? "it was imported"
                            : "request it with Options.Export ENABLED, or with a CertificateAuthorityArn"));
        }
        return certificate.pem().with("PrivateKey", AcmKeys.encrypt(key, passphrase));
    }

    private Output delete(Input in) {
        certificates.remove(find(in).arn());
        return new Output();
    }
}
