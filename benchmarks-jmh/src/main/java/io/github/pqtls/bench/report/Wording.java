package io.github.pqtls.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;

/**
 * Comparisons as the middle of a sentence. None names a winner unless its interval does. Each marks its verdict with
 * {@code **}, which {@link #plain} removes.
 */
public final class Wording {
    private static final String NO_DIFFERENCE = "**no measurable difference**";

    private Wording() {}

    /** For a ratio of times, such as {@code is **15% slower** (7% to 23%)}. */
    public static String speed(Estimate ratio) {
        return compare(ratio, "is", "slower", "faster");
    }

    /** For a ratio of rates, such as {@code gives **15% more connections a second** (7% to 23%)}. */
    public static String connectionRate(Estimate ratio) {
        return compare(ratio, "gives", "more connections a second", "fewer connections a second");
    }

    /** For a ratio of amounts, such as {@code uses **15% more CPU time** (7% to 23%)}. */
    public static String compare(Estimate ratio, String verb, String more, String less) {
        double low = 100 * (ratio.low() - 1);
        double high = 100 * (ratio.high() - 1);
        String size = percent(Math.abs(100 * (ratio.value() - 1)));
        if (low > 0) {
            return verb + " **" + size + " " + more + "** (" + percent(low) + " to " + percent(high) + ")";
        }
        if (high < 0) {
            return verb + " **" + size + " " + less + "** (" + percent(-high) + " to " + percent(-low) + ")";
        }
        return "shows " + NO_DIFFERENCE
                + (Double.isFinite(high - low) ? " (" + percent(low) + " to +" + percent(high) + ")" : "");
    }

    /** For microseconds, such as {@code **adds 0.53 ms** (± 0.15) to a call of 2.7 ms}. */
    static String cost(Estimate difference, double base) {
        String call = " a call of " + millis(base) + " ms";
        String size = millis(Math.abs(difference.value())) + " ms** (± " + millis(difference.error()) + ")";
        if (difference.low() > 0) {
            return "**adds " + size + " to" + call;
        }
        if (difference.high() < 0) {
            return "**saves " + size + " on" + call;
        }
        return "makes " + NO_DIFFERENCE + " (" + millis(difference.low()) + " to +" + millis(difference.high())
                + " ms) to" + call;
    }

    public static String plain(String sentence) {
        return sentence.replace("**", "");
    }

    private static String millis(double micros) {
        return digits(micros / 1000, 2);
    }

    private static String percent(double value) {
        return digits(value, Math.abs(value) < 10 ? 1 : 2) + "%";
    }

    /** Significant digits, so that a small difference is never printed as 0. */
    private static String digits(double value, int digits) {
        return Double.isFinite(value) && Math.abs(value) < 100
                ? new BigDecimal(value, new MathContext(digits)).toPlainString()
                : Numbers.format(value);
    }
}
