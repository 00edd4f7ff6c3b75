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

    /** A ratio that should be 1, give or take a share. */
    public static Target near(String name, double share, Estimate measured) {
        return new Target(
                name,
                "within " + limit(share * 100) + "% of 1",
                measured,
                Math.abs(measured.value() - 1) <= share,
                straddles(measured, 1 - share) || straddles(measured, 1 + share));
    }

    /** A ratio that should be 1, give or take a share or its own error. */
    public static Target indistinguishable(String name, double share, Estimate measured) {
        Target near = near(name, share, measured);
        return new Target(name, near.goal + ", or the error", measured, near.met || measured.includes(1), false);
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
