package io.github.pqtls.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Numbers as the report prints them. */
public final class Numbers {
    private Numbers() {}

    /** Whole from 100 up, and otherwise three significant digits. */
    public static String format(double value) {
        if (!Double.isFinite(value)) {
            return "n/a";
        }
        if (Math.abs(value) >= 100 || value == Math.rint(value)) {
            return String.format(Locale.ROOT, "%,d", Math.round(value));
        }
        return new BigDecimal(value, new MathContext(3)).toPlainString();
    }
}
