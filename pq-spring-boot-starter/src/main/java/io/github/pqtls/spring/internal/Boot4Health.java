package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.evidence.ProcessRecord;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/** The health contributor for Boot 4, which has these types in a package of its own. */
@ConditionalOnClass({HealthIndicator.class, ConditionalOnEnabledHealthIndicator.class})
final class Boot4Health {
    @Bean
    @ConditionalOnEnabledHealthIndicator("pqtls")
    HealthIndicator pqtlsHealthIndicator() {
        return () -> {
            HealthSummary summary = HealthSummary.of(ProcessRecord.SHARED.snapshot());
            return Health.status(summary.status())
                    .withDetails(summary.details())
                    .build();
        };
    }
}
