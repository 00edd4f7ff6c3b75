package io.github.pqtls.tuning.internal;

import static io.github.pqtls.internal.text.Text.duration;

import io.github.pqtls.internal.pool.PoolPlan;
import io.github.pqtls.internal.pool.PoolSettings;
import io.github.pqtls.tuning.internal.Bursts.Forecast;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts one endpoint's plan into sentences, with the numbers behind it. Used under the tuner's lock. */
record Explanation(EndpointTuner tuner, PoolPlan plan, long now) {
    String text() {
        return Stream.of(
                        traffic(),
                        poolSize(),
                        keepOpen(),
                        idleTime(),
                        serverCapacity(),
                        serverIdle(),
                        pathIdle(),
                        requestCap(),
                        resumption(),
                        budget(),
                        failures())
                .filter(sentence -> !sentence.isEmpty())
                .collect(Collectors.joining("\n  ", tuner.context.endpoint() + "\n  ", "\n"));
    }

    private PoolSettings settings() {
        return tuner.context.settings();
    }

    private String traffic() {
        if (tuner.demand.calls() == 0) {
            return "No call has been made yet, so there is nothing to learn from.";
        }
        return "Traffic: " + tuner.demand.calls() + " calls so far, of which " + tuner.waited
                + " waited for a connection. A call takes about "
                + duration(tuner.demand.typicalDuration()) + ", and up to " + tuner.peak(now)
                + " ran at once in the last "
                + duration(tuner.renewalPeriod(now)) + ".";
    }

    private String poolSize() {
        if (settings().explicit().limit()) {
            return "Pool size: " + settings().limit() + ", as maxConcurrency says.";
        }
        return "Pool size: " + plan.limit()
                + (plan.limit() > settings().limit()
                        ? ", raised from " + settings().limit() + " in steps that made calls no slower. The most is "
                                + Rules.LARGEST_POOL + "."
                        : ", the default. Only the connections that calls need are opened.");
    }

    private String keepOpen() {
        if (settings().explicit().minIdle()) {
            return "Connections kept open: " + settings().minIdle() + ", as minIdleConnections says.";
        }

        if (tuner.opensNothingAhead(now)) {
            return "Connections kept open: 0 for now, because calls were just throttled, failed or got no answer.";
        }
        Forecast forecast = tuner.bursts.forecast();
        String renewalPeriod = duration(tuner.renewalPeriod(now));
        return "Connections kept open: " + plan.keepOpen() + ". "
                + switch (tuner.warming(now)) {
                    case STOPPED ->
                        "There has been no call for " + duration(tuner.bursts.silence(now))
                                + ", so the tuner has stopped.";
                    case AHEAD_OF_BURSTS ->
                        "Bursts of " + tuner.bursts.burstSize() + " come every "
                                + duration(Objects.requireNonNull(forecast).period())
                                + ", so connections are made ready "
                                + duration(tuner.timeToOpen) + " ahead of the next.";
                    case TOO_COSTLY -> tooCostly(renewalPeriod);
                    case CONTINUOUS ->
                        "Connections for the recent peak are replaced before they expire. The handshake budget allows that for "
                                + renewalPeriod + " after their last use."
                                + (tuner.connections.pathKeeps(tuner.idleTime(now))
                                        ? ""
                                        : " Across a long gap only one is kept, until the path has been seen to keep idle connections.");
                };
    }

    private String tooCostly(String renewalPeriod) {
        int gaps = tuner.bursts.gapCount();
        return "The next burst cannot be predicted, and " + (gaps - tuner.bursts.gapsWithin(tuner.renewalPeriod(now)))
                + " of the last " + gaps
                + " gaps were longer than the " + renewalPeriod
                + " that the handshake budget can bridge. So bursts start cold; "
                + "warmUp(...) or minIdleConnections would prevent that.";
    }

    private String idleTime() {
        long idle = tuner.idleTime(now);
        String why = idle == settings().maxIdle() ? "the default" : "to stay under a limit";
        return "Idle time: " + duration(idle) + ", "
                + (settings().explicit().maxIdle() ? "as connectionMaxIdleTime says" : why) + "."
                + (plan.maxIdle() > idle ? " While that limit is tested, it is " + duration(plan.maxIdle()) + "." : "");
    }

    private String serverCapacity() {
        return settings().explicit().limit()
                ? ""
                : learned(
                        tuner.poolSize.serverCapacity,
                        size -> "With more than " + size
                                + " calls at once, the server throttles, fails or only queues them.",
                        size -> "More than " + size + " calls at once went badly once.");
    }

    private String serverIdle() {
        return learned(
                tuner.connections.serverIdle,
                idle -> "The server closed idle connections after about " + duration(idle) + ".",
                idle -> "A connection ended after lying unused for " + duration(idle) + ".");
    }

    private String pathIdle() {
        return learned(
                tuner.connections.pathIdle,
                idle -> "The path silently dropped connections that were idle for " + duration(idle) + ".",
                idle -> "A call got no answer on a connection that had lain unused for " + duration(idle) + ".");
    }

    private String requestCap() {
        return learned(
                tuner.connections.requestCap,
                cap -> "The server closes a connection after " + cap
                        + " requests, so its successor is opened at request "
                        + tuner.connections.renewAfterRequests(tuner.timeToOpen, tuner.demand.typicalDuration()) + ".",
                cap -> "A connection ended at its request number " + cap + ".");
    }

    private String learned(LearnedLimit learned, LongFunction<String> limit, LongFunction<String> event) {
        if (learned.confirmed()) {
            return "Confirmed: " + limit.apply(learned.limit())
                    + (learned.trusted(now)
                            ? " That is tested again in " + duration(learned.trustedUntil() - now) + "."
                            : " That is being tested again.");
        }
        return learned.guess() == LearnedLimit.NONE
                ? ""
                : "Only a guess: " + event.apply(learned.guess()) + " That counts as a limit only if it recurs.";
    }

    private String resumption() {
        return switch (tuner.context.resumption()) {
            case NO_TLS -> "";
            case TURNED_OFF -> "Resumption: off, as sessionResumption says.";
            case ENGINE_CANNOT ->
                "Resumption: off, because the " + tuner.context.engine()
                        + " engine cannot resume. `pqtls engines` shows which can.";
            case ON ->
                "Resumption: on. The server resumed " + tuner.resumed + " of " + tuner.opened + " handshakes"
                        + (tuner.resumed > 0
                                ? "."
                                : "; a handshake can resume only if an earlier one left a ticket, and not every server gives one.");
        };
    }

    private String budget() {
        return "Budget: " + tuner.budget.spent() + " background handshakes so far, within "
                + tuner.limits.handshakesPerMinute()
                + " a minute and " + Rules.HANDSHAKES_PER_CALL + " for each call. All stops "
                + duration(tuner.limits.stopAfter())
                + " after the last call."
                + (tuner.budget.ranOutLately(now)
                        ? " The budget ran out in the last minute, so fewer connections are open than planned."
                        : "");
    }

    private String failures() {
        return tuner.failedOpenings == 0
                ? ""
                : "The last " + tuner.failedOpenings
                        + " attempts to connect failed, so background handshakes are backing off.";
    }
}
