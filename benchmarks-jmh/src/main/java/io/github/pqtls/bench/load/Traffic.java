package io.github.pqtls.bench.load;

import java.util.Random;

/**
 * {@code width} calls at once, {@code count} times, a mean gap apart. Irregular bursts vary their gap by up to a third
 * either way; irregular single calls are a Poisson stream.
 */
public record Traffic(int width, double gapMillis, int count, boolean irregular) {

    public static Traffic bursts(int width, int gapMillis, int totalMillis) {
        return new Traffic(width, gapMillis, totalMillis / gapMillis, false);
    }

    public static Traffic steady(int perSecond, int totalMillis) {
        return new Traffic(1, 1000.0 / perSecond, perSecond * totalMillis / 1000, false);
    }

    public Traffic irregularly() {
        return new Traffic(width, gapMillis, count, true);
    }

    boolean steady() {
        return width == 1;
    }

    /** The same for every client and every run. */
    double[] startMillis() {
        Random random = new Random(1);
        double[] starts = new double[count];
        for (int i = 1; i < count; i++) {
            double share = !irregular ? 1 : steady() ? random.nextExponential() : random.nextDouble(2.0 / 3, 4.0 / 3);
            starts[i] = starts[i - 1] + gapMillis * share;
        }
        return starts;
    }
}
