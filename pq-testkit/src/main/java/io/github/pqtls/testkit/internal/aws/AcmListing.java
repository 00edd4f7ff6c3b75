package io.github.pqtls.testkit.internal.aws;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** ListCertificates: its filters, order and pages. */
final class AcmListing {
    static final Members MEMBERS = Members.honoured("CertificateStatuses", "CertificateKeyPairOrigins")
            .and("Includes.keyTypes", "Includes.exportOption", "SortBy", "SortOrder", "NextToken", "MaxItems")
            .onlyDefault("Includes.keyUsage", "[\"ANY\"]")
            .onlyDefault("Includes.extendedKeyUsage", "[\"ANY\"]");

    private AcmListing() {}

    static Output page(Input in, List<AcmCertificate> all) {
        List<AcmCertificate> matching =
                sorted(in, all.stream().filter(filter(in))).toList();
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

    private static Predicate<AcmCertificate> filter(Input in) {
        Input includes = in.object("Includes");
        List<String> asked = includes.list("keyTypes");
        // As in AWS, where this default hides EC certificates from the unwary.
        List<String> keyTypes = asked.isEmpty() ? List.of("RSA_1024", "RSA_2048") : asked;
        List<String> export = includes.has("exportOption")
                ? List.of(includes.choice("exportOption", "ENABLED", "DISABLED"))
                : List.of();
        return among(keyTypes, AcmCertificate::keyAlgorithm)
                .and(among(export, AcmCertificate::exportOption))
                .and(among(in.list("CertificateStatuses"), AcmCertificate::status))
                .and(among(in.list("CertificateKeyPairOrigins"), AcmCertificate::keyPairOrigin));
    }

    private static Predicate<AcmCertificate> among(List<String> values, Function<AcmCertificate, String> property) {
        return certificate -> values.isEmpty() || values.contains(property.apply(certificate));
    }

    private static Stream<AcmCertificate> sorted(Input in, Stream<AcmCertificate> certificates) {
        if (!in.has("SortBy") && !in.has("SortOrder")) {
            return certificates;
        }
        in.optionalChoice("SortBy", "CREATED_AT");
        boolean ascending =
                in.optionalChoice("SortOrder", "ASCENDING", "DESCENDING").equals("ASCENDING");
        Comparator<AcmCertificate> byAge = Comparator.comparing(AcmCertificate::created);
        return certificates.sorted(ascending ? byAge : byAge.reversed());
    }
}
