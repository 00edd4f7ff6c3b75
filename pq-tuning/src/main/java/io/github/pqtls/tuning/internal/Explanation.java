package io.github.pqtls.tuning.internal;

import static io.github.pqtls.internal.Text.duration;

import io.github.pqtls.internal.pool.PoolPlan;
import io.github.pqtls.internal.pool.PoolSettings;
import io.github.pqtls.tuning.internal.Rhythm.Forecast;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts one endpoint's plan into sentences, with the numbers behind it. Used under the tuner's lock. */
record Explanation(EndpointTuner tuner, PoolPlan plan, long now) {
    String text() {
        return Stream.of(traffic(), poolSize(), floor(), idleTime(), requestCap(), resumption(), budget(), failures())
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
                + duration(tuner.horizon(now)) + ".";
    }

    private String poolSize() {
        if (settings().explicit().limit()) {
            return "Pool size: " + settings().limit() + ", as maxConcurrency says.";
        }
        return "Pool size: " + plan.limit()
                + (plan.limit() > settings().limit()
                        ? ", raised from " + settings().limit() + " to fit that peak with a quarter to spare, up to "
                                + Rules.LARGEST_POOL + "."
                        : ", the default. Only the connections that calls need are opened.");
    }

    private String floor() {
        if (settings().explicit().floor()) {
            return "Warm floor: " + settings().floor() + ", as minIdleConnections says.";
        }
        Forecast forecast = tuner.rhythm.forecast();
        String horizon = duration(tuner.horizon(now));
        return "Warm floor: " + plan.floor() + ". "
                + switch (tuner.warming(now)) {
                    case STOPPED ->
                        "There has been no call for " + duration(tuner.rhythm.silence(now))
                                + ", so the tuner has stopped.";
                    case AHEAD_OF_BURSTS ->
                        "Bursts of " + tuner.rhythm.burstSize() + " come every "
                                + duration(Objects.requireNonNull(forecast).period())
                                + ", so connections are made ready "
                                + duration(tuner.lead) + " ahead of the next.";
                    case TOO_COSTLY -> tooCostly(horizon);
                    case CONTINUOUS ->
                        "Connections for the recent peak are replaced before they expire. The handshake budget allows that for "
                                + horizon + " after their last use.";
                };
    }

    private String tooCostly(String horizon) {
        int gaps = tuner.rhythm.gapCount();
        return "The next burst cannot be predicted, and " + (gaps - tuner.rhythm.gapsWithin(tuner.horizon(now)))
                + " of the last " + gaps
                + " gaps were longer than the " + horizon
                + " that the handshake budget can bridge. So bursts start cold; "
                + "warmUp(...) or minIdleConnections would prevent that.";
    }

    private String idleTime() {
        String server = tuner.serverIdle.known()
                ? " The server closed " + tuner.serverIdle.closes() + " idle connections after about "
                        + duration(tuner.serverIdle.limit()) + "."
                : "";
        String path = tuner.drops.active(now)
                ? " The path silently dropped " + tuner.drops.drops() + " connections, idle for "
                        + duration(tuner.drops.deadAfter()) + " or more; that lesson holds for another "
                        + duration(tuner.drops.until() - now) + "."
                : "";
        long idle = tuner.idleTime(now);
        String why;
        if (settings().explicit().maxIdle()) {
            why = ", as connectionMaxIdleTime says.";
        } else if (idle == tuner.idleForGaps) {
            why = ", to outlast the gaps between bursts.";
        } else {
            why = idle == settings().maxIdle() ? ", the default." : ", to stay under a limit.";
        }
        return "Idle time: " + duration(idle) + why + server + path;
    }

    private String requestCap() {
        int cap = tuner.requestCap.cap(now);
        return cap == PoolPlan.UNLIMITED
                ? ""
                : "The server closes a connection after " + cap + " requests, so its successor is opened at request "
                        + tuner.requestCap.renewAt(now, tuner.lead, tuner.demand.typicalDuration()) + ".";
    }

    private String resumption() {
        return switch (tuner.context.resumption()) {
            case NO_TLS -> "";
            case TURNED_OFF -> "Resumption: off, as sessionResumption says.";
            case ENGINE_CANNOT ->
                "Resumption: off, because the " + tuner.context.engine() + " engine cannot resume. BORINGSSL can.";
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
                        ? " The budget ran out in the last minute, so the floor is not full."
                        : "");
    }

    private String failures() {
        return tuner.failedOpenings == 0
                ? ""
                : "The last " + tuner.failedOpenings
                        + " attempts to connect failed, so background handshakes are backing off.";
    }
}
