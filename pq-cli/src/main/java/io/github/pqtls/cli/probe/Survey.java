package io.github.pqtls.cli.probe;

import io.github.pqtls.Authentication;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.net.Route;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** The handshakes with one address, in an order that meets few timeouts. */
final class Survey {
    /** One lost handshake is made up for. After this many, more would only add timeouts. */
    static final int MOST_FAULTS = 2;

    private static final int TRIES = 2;
    static final int TRIES_IN_A_MIXED_FLEET = 8;

    private final Handshakes handshakes;
    private final Question question;
    private final Route destination;
    private final List<Engine> engines;
    private final Evidence seen;
    private Engine sampled;
    private int timeouts;
    private boolean firstEngineServed;

    private Survey(Handshakes handshakes, Question question, Route destination) {
        this.handshakes = handshakes;
        this.question = question;
        this.destination = destination;
        this.sampled = handshakes.automaticEngine();
        this.engines = Handshakes.selective();
        this.seen = new Evidence(destination, question, offer(engines.get(0), CipherPreference.classical()));
    }

    static Evidence of(Handshakes handshakes, Question question, Route destination, int samples) {
        Survey survey = new Survey(handshakes, question, destination);
        try {
            survey.run(samples);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CompletionException(e);
        }
        return survey.seen;
    }

    private void run(int samples) throws InterruptedException {
        Attempt small = seen.noteAside(seen.small);
        if (seen.badCertificate != null || small.is(Reason.Kind.NOT_CONNECTED) || small.timedOut()) {
            return;
        }
        sample(samples);
        if (seen.secured().isEmpty()
                && seen.badCertificate == null
                && seen.samples.stream().anyMatch(sample -> sample.answered() && !sample.timedOut())
                && findStandIn()) {
            seen.standIn = sampled.name();
            seen.samples.clear();
            sample(samples);
        }
        boolean partlyMlDsa = resampleIfSomeNodesHaveMlDsa(samples);
        if (question.requiresMlDsa() && !seen.secured().isEmpty()) {
            // The certificate to report is the one that this preference is shown.
            seen.authentication = Authentication.UNKNOWN;
            seen.note(offer(sampled, question.preference()));
        }
        if (seen.badCertificate != null || seen.samples.stream().allMatch(s -> !s.answered() && !small.answered())) {
            return;
        }
        boolean largeDropped = seen.defaultUnanswered && !seen.largeAnswered;
        for (NamedGroup group : NamedGroup.values()) {
            if (!(largeDropped && group.postQuantum())) {
                tryGroup(group, partlyMlDsa ? List.of(sampled) : engines);
            }
        }
        if (!firstEngineServed && !partlyMlDsa && !largeDropped && engines.size() > 1 && seen.badCertificate == null) {
            tryGroupsOnTheOtherEngine();
        }
        if (timeouts < MOST_FAULTS) {
            Attempt old = handshakes.tls12(destination);
            if (old.secured() || old.is(Reason.Kind.OTHER_GROUP)) {
                seen.versions.add(TlsVersion.TLS_1_2);
            }
            if (seen.versions.contains(TlsVersion.TLS_1_3)) {
                seen.resumes = handshakes.resumes(
                        destination,
                        largeDropped ? CipherPreference.classical() : CipherPreference.preferPostQuantum());
            }
        }
    }

    /** One after another, with nothing between them, so that a balancer that takes turns shows each of its nodes. */
    private void sample(int count) {
        Attempt first = sampleOnce();
        if (first.unanswered()) {
            compareHellos();
        }
        while (seen.samples.size() - seen.faults().size() < count
                && seen.faults().size() < MOST_FAULTS
                && seen.badCertificate == null) {
            sampleOnce();
        }
    }

    /** The default client gives way to another engine where its first is refused or fails, so the verdict does too. */
    private boolean findStandIn() {
        for (Engine engine : handshakes.standIns()) {
            if (seen.note(handshakes
                            .asClient(destination, engine, question.preference(), handshakes.timeout())
                            .join())
                    .secured()) {
                sampled = engine;
                return true;
            }
        }
        return false;
    }

    /** The client reaches the nodes that have only an ML-DSA certificate on another engine, so they do not make a fleet mixed. */
    private boolean resampleIfSomeNodesHaveMlDsa(int count) {
        Engine withMlDsa = Engines.firstWith(Trait.ML_DSA);
        if (seen.secured().isEmpty()
                || seen.samples.stream().allMatch(sample -> sample.secured() || !sample.answered())
                || !handshakes.standIns().contains(withMlDsa)
                || sampled.equals(withMlDsa)) {
            return false;
        }
        List<Attempt> before = List.copyOf(seen.samples);
        Engine first = sampled;
        sampled = withMlDsa;
        seen.samples.clear();
        sample(count);
        if (seen.secured().stream().anyMatch(handshake -> handshake.serverKey().startsWith("ML-DSA"))) {
            seen.standIn = sampled.name();
            return true;
        }
        sampled = first;
        seen.samples.clear();
        seen.samples.addAll(before);
        return false;
    }

    private Attempt sampleOnce() {
        Attempt attempt = handshakes
                .asClient(destination, sampled, question.preference(), handshakes.timeout())
                .join();
        seen.samples.add(seen.note(attempt));
        return attempt;
    }

    /** All at once, and with a wait that fits the path, so that they cost less than one more timeout. */
    private void compareHellos() {
        Handshake small = seen.small.handshake();
        Duration patience = small == null
                ? handshakes.timeout()
                : Collections.min(List.of(
                        handshakes.timeout(), small.duration().multipliedBy(4).plusSeconds(2)));
        List<CompletableFuture<Attempt>> others = engines.stream()
                .filter(engine ->
                        !engine.equals(sampled) && handshakes.standIns().contains(engine))
                .map(engine -> handshakes.offer(destination, engine, question.preference(), patience))
                .toList();
        CompletableFuture<Attempt> again = handshakes.asClient(destination, sampled, question.preference(), patience);
        // Some servers hang up where they should send an alert. They would answer this one, which is no smaller.
        CompletableFuture<Attempt> lenient = handshakes.asClient(destination, sampled, alsoClassical(), patience);
        seen.samples.add(seen.note(again.join()));
        seen.defaultUnanswered = again.join().unanswered();
        seen.largeAnswered = seen.noteAside(lenient.join()).answered();
        others.forEach(other -> seen.otherHellos.add(seen.note(other.join())));
    }

    private CipherPreference alsoClassical() {
        return CipherPreference.builder()
                .groups(Stream.concat(
                                question.preference().groups().stream(), CipherPreference.classical().groups().stream())
                        .distinct()
                        .toList())
                .minimumTlsVersion(TlsVersion.TLS_1_2)
                .build();
    }

    /** The first engine may have been refused for the server's certificate, such as an ML-DSA one, and not for a group. */
    private void tryGroupsOnTheOtherEngine() {
        Engine other = engines.get(1);
        for (NamedGroup group : NamedGroup.values()) {
            if (engines.get(0).groups().contains(group)) {
                tryGroup(group, List.of(other));
            }
        }
        if (seen.groups.stream().anyMatch(engines.get(0).groups()::contains)) {
            seen.untested.addAll(EnumSet.complementOf(EnumSet.copyOf(other.groups())));
        }
    }

    /** A refusal may be one node's, so it is believed only when repeated. */
    private void tryGroup(NamedGroup group, List<Engine> among) {
        Engine engine = among.stream()
                .filter(candidate -> candidate.groups().contains(group))
                .findFirst()
                .orElse(null);
        if (engine == null) {
            return;
        }
        CipherPreference only = CipherPreference.builder()
                .groups(group)
                .minimumTlsVersion(group.postQuantum() ? TlsVersion.TLS_1_3 : TlsVersion.TLS_1_2)
                .build();
        boolean refused = false;
        for (int i = 0; i < (seen.mixed() ? TRIES_IN_A_MIXED_FLEET : TRIES) && timeouts < MOST_FAULTS; i++) {
            Attempt attempt = seen.noteAside(offer(engine, only));
            if (attempt.secured()) {
                seen.hybridVaries |= refused && group == NamedGroup.X25519_MLKEM768;
                return;
            }
            if (attempt.refused()) {
                refused = true;
                seen.untested.remove(group);
            } else if (attempt.timedOut() || attempt.is(Reason.Kind.NOT_CONNECTED)) {
                timeouts++;
                return;
            }
        }
    }

    private Attempt offer(Engine engine, CipherPreference preference) {
        Attempt attempt = handshakes
                .offer(destination, engine, preference, handshakes.timeout())
                .join();
        firstEngineServed |= engine.equals(engines.get(0)) && attempt.secured();
        return attempt;
    }
}
