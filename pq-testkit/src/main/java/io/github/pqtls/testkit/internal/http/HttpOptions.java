package io.github.pqtls.testkit.internal.http;

import io.github.pqtls.testkit.TestHandler;
import org.jspecify.annotations.Nullable;

/** How the endpoint speaks HTTP. Zero switches an option off; with no handler the AWS services answer. */
public record HttpOptions(
        long serviceNanos,
        long idleNanos,
        int maxRequests,
        @Nullable TestHandler handler) {}
