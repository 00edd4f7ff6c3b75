package io.github.pqtls.spring.internal;

import io.github.pqtls.PqPolicyException;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.policy.RefusalException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.Ordered;

/** Explains a start that pq-tls stopped. It goes first, since Boot would say that the secret does not exist. */
final class PqFailureAnalyzer implements FailureAnalyzer, Ordered {
    @Override
    public @Nullable FailureAnalysis analyze(Throwable failure) {
        PqPolicyException ofTheSdk = Failures.find(failure, PqPolicyException.class);
        Exception refusal = ofTheSdk != null ? ofTheSdk : Failures.find(failure, RefusalException.class);
        if (refusal != null) {
            return new FailureAnalysis(
                    "The application did not start, because a call could not be made over post-quantum TLS. "
                            + (ofTheSdk != null ? ofTheSdk.rawMessage() : refusal.getMessage()),
                    "Use an endpoint that offers post-quantum TLS, through a pq-tls client. If classical TLS will do for "
                            + "this host, allow it in application.yml:\n\n"
                            + "    pqtls:\n      host-preferences:\n        - \"<host>=prefer\"",
                    refusal);
        }
        InvalidSettingException invalid = Failures.find(failure, InvalidSettingException.class);
        return invalid == null
                ? null
                : new FailureAnalysis(
                        "A pq-tls setting is not valid. " + invalid.getMessage(),
                        "Correct it in the application's configuration, its system properties or its PQTLS_* variables.",
                        invalid);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
