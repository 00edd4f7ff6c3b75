package io.github.pqtls.cli.probe;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.net.Route;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The QUIC handshakes with one address. Netty does not report the group, so each handshake offers only one. */
final class QuicSurvey {
    private final QuicHandshakes handshakes;
    private final Route destination;
    private final Evidence seen;

    private QuicSurvey(QuicHandshakes handshakes, Route destination) {
        this.handshakes = handshakes;
        this.destination = destination;
        this.seen = new Evidence(
                destination,
                handshakes.question,
                handshakes.offer(destination, NamedGroup.X25519).join());
    }

    static Evidence of(QuicHandshakes handshakes, Route destination, int samples) {
        QuicSurvey survey = new QuicSurvey(handshakes, destination);
        survey.run(samples);
        return survey.seen;
    }

    private void run(int samples) {
        // QUIC repeats a lost packet by itself, so silence for a whole timeout is no accident.
        if (!note(seen.small, NamedGroup.X25519).answered() || seen.badCertificate != null) {
            return;
        }
        while (seen.samples.size() - seen.faults().size() < samples
                && seen.faults().size() < Survey.MOST_FAULTS
                && seen.badCertificate == null) {
            seen.samples.add(sampleOnce());
        }
        seen.defaultUnanswered = handshakes.accepted.get(0).postQuantum()
                && seen.samples.stream().noneMatch(Attempt::answered);
        if (seen.badCertificate == null) {
            // In a mixed fleet, a refusal may be one node's.
            for (int i = 0; i < (seen.mixed() ? Survey.TRIES_IN_A_MIXED_FLEET : 1); i++) {
                tryOtherGroups();
            }
        }
    }

    /** All at once, because some servers take a second over a refusal. */
    private void tryOtherGroups() {
        Map<NamedGroup, CompletableFuture<Attempt>> offers = new EnumMap<>(NamedGroup.class);
        for (NamedGroup group : QuicHandshakes.GROUPS) {
            if (!seen.groups.contains(group) && !(seen.defaultUnanswered && group.postQuantum())) {
                offers.put(group, handshakes.offer(destination, group));
            }
        }
        offers.forEach((group, attempt) -> note(attempt.join(), group));
    }

    /** A client would offer all of the preference's groups at once, so it is refused only if each of them is. */
    private Attempt sampleOnce() {
        Attempt attempt = offer(handshakes.accepted.get(0));
        for (int i = 1; i < handshakes.accepted.size() && attempt.refused(); i++) {
            attempt = offer(handshakes.accepted.get(i));
        }
        return attempt;
    }

    private Attempt offer(NamedGroup group) {
        return note(handshakes.offer(destination, group).join(), group);
    }

    private Attempt note(Attempt attempt, NamedGroup offered) {
        if (attempt.refused()) {
            seen.untested.remove(offered);
        }
        return seen.note(attempt);
    }
}
