package io.github.pqtls.internal.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.net.InetSocketAddress;
import java.nio.file.AccessDeniedException;

/** Wording that messages share. */
public final class Text {
    private Text() {}

    /** A duration to three digits: "250 ms", "1.8 s". */
    public static String duration(long nanos) {
        boolean seconds = nanos >= 999_500_000L;
        BigDecimal value = BigDecimal.valueOf(nanos, seconds ? 9 : 6).round(new MathContext(3));
        return value.stripTrailingZeros().toPlainString() + (seconds ? " s" : " ms");
    }

    /** The innermost message of a failure, or the name of its class, with no full stop. */
    public static String reason(Throwable failure) {
        String reason = failure.getClass().getSimpleName();
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < 16; depth++, cause = cause.getCause()) {
            if (cause.getMessage() != null) {
                // The message of that one is only the file's name.
                reason = cause.getMessage().strip()
                        + (cause instanceof AccessDeniedException denied && denied.getReason() == null
                                ? ": permission denied"
                                : "");
            }
        }
        return reason.endsWith(".") ? reason.substring(0, reason.length() - 1) : reason;
    }

    /** The IP address, or the host's name where the address is not known. */
    public static String address(InetSocketAddress address) {
        return address.isUnresolved()
                ? address.getHostString()
                : address.getAddress().getHostAddress();
    }
}
