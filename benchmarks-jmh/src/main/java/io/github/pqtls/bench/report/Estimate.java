package io.github.pqtls.bench.report;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** A value with its 95% confidence interval. */
public record Estimate(double value, double low, double high) {
    private static final int RESAMPLES = 500;

    /** A count, which has no error. */
    public static Estimate exact(double value) {
        return new Estimate(value, value, value);
    }

    public static Estimate around(double value, double error) {
        return new Estimate(value, value - error, value + error);
    }

    /** The mean of two or more blocks, with Student's interval. */
    public static Estimate mean(double[] blocks) {
        DescriptiveStatistics statistics = new DescriptiveStatistics(blocks);
        double t = new TDistribution(blocks.length - 1.0).inverseCumulativeProbability(0.975);
        double error = t * statistics.getStandardDeviation() / Math.sqrt(blocks.length);
        return around(statistics.getMean(), error);
    }

    /** The geometric mean of each round's ratio. Pairing by round cancels what slowed the whole round. */
    public static Estimate ratio(double[] ours, double[] theirs) {
        Estimate log = mean(IntStream.range(0, ours.length)
                .mapToDouble(i -> Math.log(ours[i] / theirs[i]))
                .toArray());
        return new Estimate(Math.exp(log.value), Math.exp(log.low), Math.exp(log.high));
    }

    public static Estimate difference(double[] ours, double[] theirs) {
        return mean(IntStream.range(0, ours.length)
                .mapToDouble(i -> ours[i] - theirs[i])
                .toArray());
    }

    /** A percentile of all samples. The bootstrap draws whole blocks, since the calls of one burst share their luck. */
    public static Estimate percentile(List<double[]> blocks, double percent) {
        double value = percentile(flatten(blocks), percent);
        return blocks.size() < 2
                ? new Estimate(value, Double.NaN, Double.NaN)
                : bootstrap(value, random -> percentile(resample(blocks, random), percent));
    }

    public static Estimate percentileRatio(List<double[]> ours, List<double[]> theirs, double percent) {
        return bootstrap(
                percentile(flatten(ours), percent) / percentile(flatten(theirs), percent),
                random -> percentile(resample(ours, random), percent) / percentile(resample(theirs, random), percent));
    }

    /** For samples that are not paired, and too skewed for Student's interval. */
    public static Estimate meanRatio(List<double[]> ours, List<double[]> theirs) {
        return bootstrap(
                StatUtils.mean(flatten(ours)) / StatUtils.mean(flatten(theirs)),
                random -> StatUtils.mean(resample(ours, random)) / StatUtils.mean(resample(theirs, random)));
    }

    /** By nearest rank, with no interpolation, so a sample that timed out may be infinite. */
    public static double percentile(double[] samples, double percent) {
        double[] sorted = samples.clone();
        Arrays.sort(sorted);
        return sorted[(int) Math.ceil(percent * sorted.length / 100) - 1];
    }

    private static Estimate bootstrap(double value, ToDoubleFunction<Random> draw) {
        Random random = new Random(1);
        double[] draws = DoubleStream.generate(() -> draw.applyAsDouble(random))
                .limit(RESAMPLES)
                .toArray();
        return new Estimate(value, percentile(draws, 2.5), percentile(draws, 97.5));
    }

    private static double[] resample(List<double[]> blocks, Random random) {
        return flatten(random.ints(blocks.size(), 0, blocks.size())
                .mapToObj(blocks::get)
                .toList());
    }

    private static double[] flatten(List<double[]> blocks) {
        return blocks.stream().flatMapToDouble(Arrays::stream).toArray();
    }

    public Estimate times(double factor) {
        return new Estimate(value * factor, low * factor, high * factor);
    }

    /** For two means whose rounds are not known, so that their errors count as independent. */
    Estimate minus(Estimate other) {
        return around(value - other.value, Math.hypot(error(), other.error()));
    }

    /** The ratio, on the same terms as {@link #minus}. */
    Estimate over(Estimate other) {
        double ratio = value / other.value;
        double spread = Math.exp(Math.hypot(error() / value, other.error() / other.value));
        return new Estimate(ratio, ratio / spread, ratio * spread);
    }

    /** The longer side of the interval. */
    public double error() {
        return Math.max(high - value, value - low);
    }

    /** Such as {@code 0.920 (0.900 to 0.940)}. */
    public String withInterval() {
        return Numbers.format(value) + " (" + Numbers.format(low) + " to " + Numbers.format(high) + ")";
    }
}
