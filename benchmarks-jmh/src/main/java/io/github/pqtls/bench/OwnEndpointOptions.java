package io.github.pqtls.bench;

import io.github.pqtls.bench.server.Address;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that aim a run at a user's endpoint. */
@SuppressWarnings("NullAway.Init")
final class OwnEndpointOptions {
    @Option(
            names = "--endpoint",
            required = true,
            paramLabel = "URL",
            description = "A KMS endpoint. Credentials come from the SDK's default chain.")
    URI uri;

    @Option(
            names = "--key-id",
            required = true,
            paramLabel = "ID",
            description = "A symmetric key that allows GenerateDataKey.")
    String keyId;

    @Option(names = "--region", required = true, paramLabel = "REGION", description = "The region to sign for.")
    String region;

    @Option(names = "--ca", paramLabel = "FILE", description = "The CA to trust. Default: the JVM's trust store.")
    @Nullable
    Path caFile;

    @Option(names = "--yes", description = "Do not ask before making billable calls.")
    boolean yes;

    Address address() {
        if (!"https".equalsIgnoreCase(uri.getScheme()) || uri.getHost() == null || uri.getUserInfo() != null) {
            throw new IllegalArgumentException("--endpoint must be like https://HOST or https://HOST:PORT.");
        }
        if (caFile != null && !Files.isReadable(caFile)) {
            throw new IllegalArgumentException("Cannot read " + caFile + ". Give --ca a PEM or DER file.");
        }
        if (keyId.isBlank() || region.isBlank()) {
            throw new IllegalArgumentException("--key-id and --region must not be empty.");
        }
        return new Address(uri, caFile, keyId);
    }
}
