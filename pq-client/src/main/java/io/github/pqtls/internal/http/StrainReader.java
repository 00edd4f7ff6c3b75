package io.github.pqtls.internal.http;

import io.github.pqtls.internal.pool.Strain;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpResponse;

/** Tells from a response whether the server is throttling or failing. Guarded by its exchange's lock. */
final class StrainReader {
    /** The names of AWS's throttling errors. Their status is often 400, like that of any bad request. */
    private static final List<String> THROTTLING =
            List.of("Throttl", "LimitExceeded", "TooManyRequests", "ThroughputExceeded", "SlowDown");

    /** An error's name comes first in its body. */
    private static final int MOST_READ = 512;

    private int status;
    private @Nullable StringBuilder error;

    void onHeaders(SdkHttpResponse response) {
        status = response.statusCode();
        if (status == 400) {
            error = new StringBuilder(
                    response.firstMatchingHeader("x-amzn-ErrorType").orElse(""));
        }
    }

    void onBody(byte[] bytes) {
        if (error != null && error.length() < MOST_READ) {
            error.append(new String(bytes, 0, Math.min(bytes.length, MOST_READ), StandardCharsets.ISO_8859_1));
        }
    }

    Strain strain() {
        if (status == 429
                || status == 503
                || (error != null && THROTTLING.stream().anyMatch(error.toString()::contains))) {
            return Strain.THROTTLED;
        }
        return status >= 500 ? Strain.ERROR : Strain.NONE;
    }
}
