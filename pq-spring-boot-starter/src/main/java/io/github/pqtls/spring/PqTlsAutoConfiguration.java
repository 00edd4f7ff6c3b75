package io.github.pqtls.spring;

import io.github.pqtls.spring.internal.Beans;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Import;

/**
 * Adds the meters, the health contributor, the Actuator endpoint and the warm-up. Excluding it removes only those: the
 * SDK is pointed at pq-tls before any bean exists.
 */
@AutoConfiguration
@Import(Beans.class)
public final class PqTlsAutoConfiguration {
    PqTlsAutoConfiguration() {}
}
