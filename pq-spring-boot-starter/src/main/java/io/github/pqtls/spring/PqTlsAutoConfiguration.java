package io.github.pqtls.spring;

import io.github.pqtls.spring.internal.Beans;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Import;

/**
 * Adds the meters, the health contributor, the Actuator endpoint, the warm-up, a {@code PqSslContext}, a client for S3
 * transfers, the following of an SSL bundle's reloads, and the checks at start-up.
 * Excluding it removes only those: the SDK and Spring Vault are pointed at pq-tls before any bean exists.
 */
@AutoConfiguration(
        afterName = "io.awspring.cloud.autoconfigure.s3.S3CrtAsyncClientAutoConfiguration",
        beforeName = "io.awspring.cloud.autoconfigure.s3.S3TransferManagerAutoConfiguration")
@Import(Beans.class)
public final class PqTlsAutoConfiguration {
    PqTlsAutoConfiguration() {}
}
