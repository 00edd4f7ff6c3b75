package io.github.pqtls.cli.probe;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.net.Route;
import java.util.List;

/** The QUIC handshakes with one address. Netty does not report the group, so each handshake offers only one. */
final class QuicSurvey {
    private final QuicHandshakes handshakes;
    private final Route route;
    private final Evidence seen;

    private QuicSurvey(QuicHandshakes handshakes, Route route) {
        this.handshakes = handshakes;
        this.route = route;
        this.seen = new Evidence(route, handshakes.question, handshakes.offer(route, NamedGroup.X25519));
    }

    static Evidence of(QuicHandshakes handshakes, Route route, int samples) {
        QuicSurvey survey = new QuicSurvey(handshakes, route);
        survey.run(samples);
        return survey.seen;
    }

    private void run(int samples) {
        // QUIC repeats a lost packet by itself, so silence for a whole timeout is no accident.
        if (!note(seen.small, NamedGroup.X25519).answered() || seen.badCertificate != null) {
            return;
        }
        NamedGroup group = chooseGroup();
        while (seen.samples.size() - seen.faults().size() < samples
                && seen.faults().size() < Survey.MOST_FAULTS
                && seen.badCertificate == null) {
            seen.samples.add(offer(group));
        }
        seen.defaultUnanswered = group.postQuantum() && seen.samples.stream().noneMatch(Attempt::answered);
        for (NamedGroup other : QuicHandshakes.GROUPS) {
            boolean hopeless = seen.badCertificate != null || (seen.defaultUnanswered && other.postQuantum());
            // A refusal may be one node's, so it is believed only when repeated.
            if (!hopeless && !seen.groups.contains(other) && offer(other).refused()) {
                offer(other);
            }
        }
    }

    /** The first of the preference's groups that the server does not refuse, or else the very first. */
    private NamedGroup chooseGroup() {
        List<NamedGroup> groups = handshakes.accepted;
        if (groups.size() > 1) {
            for (NamedGroup group : groups) {
                if (!offer(group).refused()) {
                    return group;
                }
            }
        }
        return groups.get(0);
    }

    private Attempt offer(NamedGroup group) {
        return note(handshakes.offer(route, group), group);
    }

    private Attempt note(Attempt attempt, NamedGroup offered) {
        if (attempt.refused()) {
            seen.untested.remove(offered);
        }
        return seen.note(attempt);
    }
}
