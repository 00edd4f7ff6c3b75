package io.github.pqtls.cli.probe;

import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.internal.address.Endpoint;
import java.util.Locale;
import software.amazon.awssdk.regions.EndpointTag;
import software.amazon.awssdk.regions.PartitionMetadata;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.ServiceEndpointKey;
import software.amazon.awssdk.regions.ServiceMetadata;

/** Derives a service's host name from the SDK's own metadata, with no look-up. */
final class AwsEndpoints {
    private AwsEndpoints() {}

    // The metadata is the SDK's only way to name a service whose client is not on the class path.
    @SuppressWarnings("deprecation")
    static Endpoint of(String service, String region, boolean fips) {
        String prefix = service.strip().toLowerCase(Locale.ROOT);
        String id = region.strip().toLowerCase(Locale.ROOT);
        if (!prefix.matches("[a-z0-9]+([.-][a-z0-9]+){0,5}")) {
            throw new IllegalArgumentException(Terminal.quote(service)
                    + " is not a service. Give the first part of its host name, such as kms or secretsmanager.");
        }
        if (!id.matches("[a-z]{2,4}(-[a-z]+){1,2}-\\d{1,2}")) {
            throw new IllegalArgumentException(
                    Terminal.quote(region) + " is not a region. Write it as us-east-1 or cn-north-1.");
        }
        ServiceMetadata metadata = ServiceMetadata.of(prefix);
        Region asked = Region.of(id);
        // A global service, such as IAM, has one endpoint for its whole partition.
        Region global = Region.of(PartitionMetadata.of(asked).id() + "-global");
        boolean onlyGlobal = metadata.regions().contains(global)
                && !prefix.matches("s3|sts")
                && !metadata.regions().contains(asked);
        ServiceEndpointKey.Builder key = ServiceEndpointKey.builder().region(onlyGlobal ? global : asked);
        if (fips) {
            key.tags(EndpointTag.FIPS);
        }
        try {
            // The metadata still has the global name for STS and S3 in us-east-1; today's clients call the regional
            // one.
            String host = metadata.endpointFor(key.build()).toString();
            return EndpointName.parse(host.replaceFirst("^(s3|sts)\\.amazonaws", "$1." + id + ".amazonaws"));
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    "The SDK knows no " + (fips ? "FIPS " : "") + "endpoint of " + prefix + " in " + id
                            + ". Give the host name itself.",
                    e);
        }
    }
}
