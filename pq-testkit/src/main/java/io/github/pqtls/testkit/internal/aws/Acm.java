package io.github.pqtls.testkit.internal.aws;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.internal.pki.Pem;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Certificate Manager. It issues from the endpoint's CA at once, with no domain validation. */
final class Acm {
    private static final Pattern DOMAIN =
            Pattern.compile("(\\*\\.)?((?!-)[A-Za-z0-9-]{1,63}(?<!-)\\.){1,126}(?!-)[A-Za-z0-9-]{2,63}(?<!-)");
    private static final Pattern PASSPHRASE = Pattern.compile("[\\p{ASCII}&&[^#$%]]+");

    private final Map<String, AcmCertificate> certificates = Collections.synchronizedMap(new LinkedHashMap<>());
    private final TestCa ca;

    Acm(TestCa ca) {
        this.ca = ca;
    }

    Map<String, Function<Input, Output>> operations() {
        return Map.of(
                "RequestCertificate", this::request,
                "ImportCertificate", this::importCertificate,
                "DescribeCertificate", in -> new Output().with("Certificate", find(in).detail()),
                "ListCertificates", this::list,
                "GetCertificate", in -> find(in).pem(),
                "ExportCertificate", this::export,
                "DeleteCertificate", this::delete);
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
        String[] names = Stream.concat(
                        Stream.of(in.string("DomainName", 1, 253)), in.list("SubjectAlternativeNames").stream())
                .distinct()
                .toArray(String[]::new);
        for (String name : names) {
            if (name.length() > 253 || !DOMAIN.matcher(name).matches()) {
                throw AwsException.validation(
                        "\"" + name + "\" is not a fully qualified domain name, such as www.example.com");
            }
        }
        boolean rsa =
                in.optionalChoice("KeyAlgorithm", "RSA_2048", "EC_prime256v1").equals("RSA_2048");
        boolean privateCa = in.has("CertificateAuthorityArn");
        boolean exportable = privateCa
                || in.object("Options")
                        .optionalChoice("Export", "DISABLED", "ENABLED")
                        .equals("ENABLED");
        TestCertificate issued = ca.issue(rsa ? KeyType.RSA_2048 : KeyType.EC_P256, names);
        return store(new AcmCertificate(
                newArn(),
                privateCa ? AcmCertificate.Type.PRIVATE : AcmCertificate.Type.AMAZON_ISSUED,
                issued.certificate(),
                ca.pem(),
                exportable ? issued.privateKey() : null,
                Instant.now()));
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

    private Output list(Input in) {
        List<String> statuses = in.list("CertificateStatuses");
        List<String> asked = in.object("Includes").list("keyTypes");
        // As in AWS, where this default hides EC certificates from the unwary.
        List<String> keyTypes = asked.isEmpty() ? List.of("RSA_1024", "RSA_2048") : asked;
        List<AcmCertificate> matching = List.copyOf(certificates.values()).stream()
                .filter(certificate -> keyTypes.contains(certificate.keyAlgorithm())
                        && (statuses.isEmpty() || statuses.contains(certificate.status())))
                .toList();
        Page<AcmCertificate> page =
                Page.of(matching, in.string("NextToken", 1, 10_000, "0"), in.integer("MaxItems", 1, 1000, 1000));
        if (page == null) {
            throw new AwsException("InvalidArgsException", "The token is not one that ListCertificates returned");
        }
        return new Output()
                .with(
                        "CertificateSummaryList",
                        page.items().stream().map(AcmCertificate::summary).toList())
                .with("NextToken", page.next());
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
