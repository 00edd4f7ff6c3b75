package io.github.pqtls.bench.report;

import java.math.BigDecimal;

/** A goal and how it came out. It is {@code close} if the other verdict lies within the error. */
public record Target(String name, String goal, Estimate measured, boolean met, boolean close) {

    public static Target atMost(String name, double limit, Estimate measured) {
        return new Target(
                name, "at most " + limit(limit), measured, measured.value() <= limit, straddles(measured, limit));
    }

    public static Target atLeast(String name, double limit, Estimate measured) {
        return new Target(
                name, "at least " + limit(limit), measured, measured.value() >= limit, straddles(measured, limit));
    }

    private static boolean straddles(Estimate measured, double limit) {
        return measured.low() < limit && limit < measured.high();
    }

    private static String limit(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    String verdict() {
        if (Double.isNaN(measured.value())) {
            return "lost in the noise";
        }
        return (met ? "met" : "missed") + (close ? ", within the error" : "");
    }
}
