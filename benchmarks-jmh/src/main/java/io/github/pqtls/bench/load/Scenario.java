package io.github.pqtls.bench.load;

import io.github.pqtls.bench.report.Numbers;
import io.github.pqtls.bench.server.EndpointSpec;
import java.math.BigDecimal;
import java.util.List;

/** Traffic, a server's habit, and what the tuner should make of them. */
public record Scenario(Traffic traffic, Habit habit, int limit, Goal goal) {

    private static final int SLOW_CALL_MILLIS = 400;

    /** What the server does at its limit, which is in milliseconds or requests. */
    public enum Habit {
        CLOSES_IDLE,
        CAPS_REQUESTS,
        DROPS_SILENTLY,
        /** Its calls are slow, and it throttles those beyond its limit. */
        THROTTLES,
        /** Its calls are slow, and it queues those beyond its limit. */
        QUEUES,
        /** Its calls are slow, but it has room for all. */
        SLOW,
        NONE;

        boolean slow() {
            return this == THROTTLES || this == QUEUES || this == SLOW;
        }
    }

    public enum Goal {
        /** A short median. */
        WARM,
        /** The same, for at most twice the stock client's handshakes. */
        WARM_AND_FRUGAL,
        SHORT_TAIL,
        NO_DEAD_CONNECTION,
        FEW_CONNECTIONS,
        /** No more failures, connections or tail latency than without the tuner, within its tolerance. */
        NO_HARM,
        /** A shorter tail than without the tuner. */
        LARGER_POOL,
        /** The tuner's handshake budget decides. */
        NONE
    }

    /** The four scenarios that the tuner is built for. */
    public static List<Scenario> basic(int burstSeconds, int steadySeconds) {
        int total = burstSeconds * 1000;
        return List.of(
                new Scenario(Traffic.bursts(10, 3000, total), Habit.CLOSES_IDLE, 2000, Goal.WARM_AND_FRUGAL),
                new Scenario(Traffic.steady(200, steadySeconds * 1000), Habit.CAPS_REQUESTS, 25, Goal.SHORT_TAIL),
                new Scenario(Traffic.bursts(4, 3000, total), Habit.DROPS_SILENTLY, 2000, Goal.NO_DEAD_CONNECTION),
                new Scenario(Traffic.bursts(10, 5000, total), Habit.NONE, 0, Goal.FEW_CONNECTIONS));
    }

    /** Other periods, widths and limits, irregular gaps, and gaps far longer than the server's limit. */
    public static List<Scenario> variations() {
        int total = 96_000;
        return List.of(
                new Scenario(Traffic.bursts(3, 2000, total), Habit.CLOSES_IDLE, 1000, Goal.WARM),
                new Scenario(Traffic.bursts(16, 4000, total), Habit.CLOSES_IDLE, 3000, Goal.WARM),
                new Scenario(Traffic.bursts(8, 4000, total).irregularly(), Habit.CLOSES_IDLE, 2000, Goal.WARM),
                new Scenario(Traffic.bursts(10, 8000, total), Habit.CLOSES_IDLE, 500, Goal.WARM),
                new Scenario(Traffic.bursts(10, 8000, total).irregularly(), Habit.CLOSES_IDLE, 500, Goal.NONE),
                new Scenario(Traffic.bursts(6, 4000, total), Habit.DROPS_SILENTLY, 1500, Goal.NO_DEAD_CONNECTION),
                new Scenario(Traffic.steady(400, 6000), Habit.CAPS_REQUESTS, 50, Goal.SHORT_TAIL),
                new Scenario(Traffic.steady(100, 6000).irregularly(), Habit.CAPS_REQUESTS, 10, Goal.SHORT_TAIL));
    }

    /** More calls than the default pool of 50 can carry. */
    public static List<Scenario> overload() {
        return List.of(
                new Scenario(Traffic.steady(200, 6000), Habit.THROTTLES, 60, Goal.NO_HARM),
                new Scenario(Traffic.steady(80, 6000), Habit.QUEUES, 20, Goal.NO_HARM),
                new Scenario(Traffic.steady(160, 12_000), Habit.SLOW, 0, Goal.LARGER_POOL));
    }

    static EndpointSpec distantServer() {
        EndpointSpec spec = new EndpointSpec();
        spec.roundTripMillis = 20;
        spec.serviceMillis = 2;
        return spec;
    }

    EndpointSpec server() {
        EndpointSpec spec = distantServer();
        spec.idleMillis = habit == Habit.CLOSES_IDLE ? limit : 0;
        spec.maxRequests = habit == Habit.CAPS_REQUESTS ? limit : 0;
        spec.silentDropMillis = habit == Habit.DROPS_SILENTLY ? limit : 0;
        spec.throttlesAbove = habit == Habit.THROTTLES ? limit : 0;
        spec.servesAtOnce = habit == Habit.QUEUES ? limit : 0;
        spec.serviceMillis = habit.slow() ? SLOW_CALL_MILLIS : spec.serviceMillis;
        return spec;
    }

    @Override
    public String toString() {
        String calls = traffic.steady()
                ? Numbers.format(1000 / traffic.gapMillis()) + "/s" + (traffic.irregular() ? " Poisson" : "")
                : traffic.width() + " every " + (traffic.irregular() ? "≈" : "") + seconds(traffic.gapMillis());
        return calls + ", "
                + switch (habit) {
                    case CLOSES_IDLE -> "idle limit " + seconds(limit);
                    case CAPS_REQUESTS -> limit + " requests a connection";
                    case DROPS_SILENTLY -> "silent drop after " + seconds(limit);
                    case THROTTLES -> "slow, throttles above " + limit;
                    case QUEUES -> "slow, serves " + limit + " at a time";
                    case SLOW -> "slow, room to spare";
                    case NONE -> "no limit";
                };
    }

    private static String seconds(double millis) {
        return BigDecimal.valueOf(millis / 1000).stripTrailingZeros().toPlainString() + " s";
    }
}
