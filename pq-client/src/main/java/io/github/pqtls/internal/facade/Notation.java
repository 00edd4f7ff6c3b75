package io.github.pqtls.internal.facade;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.internal.config.Values;
import io.github.pqtls.internal.text.Durations;
import io.github.pqtls.internal.text.Text;
import io.github.pqtls.internal.tls.Certificates;
import java.math.BigDecimal;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads values as the client's settings do, and writes them as its messages do, so that the command agrees with both. */
public final class Notation {
    private Notation() {}

    /** As for pqtls.cipherPreference. Throws an IllegalArgumentException that has the remedy. */
    public static CipherPreference parsePreference(String text) {
        return Values.preference(text);
    }

    /** Null if the text is no duration, is negative or is beyond 292 years. */
    public static @Nullable Duration parseDuration(String text) {
        return Durations.parse(text);
    }

    /** Null if the word is no unit of time. */
    public static @Nullable TimeUnit parseUnit(String word) {
        return Durations.unit(word);
    }

    /** Rounds as {@link #parseDuration} does. Throws an ArithmeticException beyond 292 years. */
    public static long nanos(BigDecimal amount, TimeUnit unit) {
        return Durations.nanos(amount, unit);
    }

    /** Such as "250 ms" or "1.8 s". */
    public static String duration(long nanos) {
        return Text.duration(nanos);
    }

    /** The innermost message, with no full stop. */
    public static String reason(Throwable failure) {
        return Text.reason(failure);
    }

    /** Such as RSA-2048 or ML-DSA-87, on any JDK. */
    public static String keyName(X509Certificate certificate) {
        return Certificates.keyName(certificate);
    }

    public static String signatureName(X509Certificate certificate) {
        return Certificates.signatureName(certificate);
    }
}
