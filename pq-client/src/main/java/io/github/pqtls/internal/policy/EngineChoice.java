package io.github.pqtls.internal.policy;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.concurrent.Daemons;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The order in which one endpoint's connections try the engines. Another engine goes first only once the client's own
 * is in doubt, so that one lost handshake or one classical node of a fleet does not cost the endpoint its engine.
 */
final class EngineChoice {
    private static final Logger LOG = LoggerFactory.getLogger(EngineChoice.class);
    private static final long STAND_IN_FOR = TimeUnit.MINUTES.toNanos(10);
    private static final long TRUSTED_FOR = TimeUnit.MINUTES.toNanos(1);
    private static final int FAILURES_TO_DOUBT = 2;

    private final Endpoint endpoint;
    private final List<Engine> candidates;
    private final LongSupplier clock;
    private @Nullable Engine standIn;
    private long standInUntil;
    private long trustedUntil;
    private long firstKeptUntil;
    private @Nullable Engine passedOver;
    private long passedOverUntil;
    private int failuresInARow;
    private boolean searching;

    /** The client's own engine is the first candidate. The clock starts at zero or later. */
    EngineChoice(Endpoint endpoint, List<Engine> candidates, LongSupplier clock) {
        this.endpoint = endpoint;
        this.candidates = candidates;
        this.clock = clock;
    }

    synchronized List<Engine> order() {
        Engine first = first();
        List<Engine> order = new ArrayList<>(candidates);
        order.remove(first);
        order.add(0, first);
        if (passedOver != null && clock.getAsLong() < passedOverUntil) {
            order.remove(passedOver);
            order.add(passedOver);
        }
        return order;
    }

    synchronized void served(Engine engine) {
        if (engine.equals(own())) {
            failuresInARow = 0;
            trustedUntil = clock.getAsLong() + TRUSTED_FOR;
            standInUntil = 0;
        } else {
            putFirstIfInDoubt(engine);
        }
        if (engine.equals(first())) {
            firstKeptUntil = clock.getAsLong() + TRUSTED_FOR;
            standInUntil = searching && !engine.equals(own()) ? Long.MAX_VALUE : standInUntil;
        }
    }

    /** A handshake failed in a way that may be the engine's doing, and the others are about to be tried. */
    synchronized void failed(Engine engine) {
        if (engine.equals(own())) {
            failuresInARow = Math.min(FAILURES_TO_DOUBT, failuresInARow + 1);
        }
    }

    /**
     * The same where the client cannot dial again, so that each connection is one step of the search. Going back to
     * the own engine would cost a call, so a stand-in stays until it fails.
     */
    void moveOn(Engine failed) {
        // Outside the lock, since loading takes a while.
        Engine next = candidates.stream()
                .skip(candidates.indexOf(failed) + 1L)
                .filter(Engine::loads)
                .findFirst()
                .orElse(null);
        synchronized (this) {
            long now = clock.getAsLong();
            if (failed.equals(first()) && now >= firstKeptUntil) {
                searching = true;
                standIn = next;
                standInUntil = Long.MAX_VALUE;
                // If all have failed, the server is at fault. Once it is mended, the own engine should find that out.
                firstKeptUntil = next == null ? now + TRUSTED_FOR : 0;
            }
        }
    }

    /** The engine for such a client's next connection. It may give that up without a word, so a stand-in must serve soon. */
    synchronized Engine take() {
        standInUntil = Math.min(standInUntil, clock.getAsLong() + TRUSTED_FOR);
        return first();
    }

    /** A timeout leaves no time for another engine, so only later connections can try the one that may help. */
    synchronized void timedOut(Engine engine) {
        failed(engine);
        if (!engine.has(Trait.SMALL_HELLO) && first().equals(own())) {
            candidates.stream().filter(other -> other.has(Trait.SMALL_HELLO)).forEach(this::putFirstIfInDoubt);
        }
    }

    /** The engine connects, but cannot read what the server answers. Returns whether another will be tried before it. */
    synchronized boolean passOver(Engine engine) {
        long now = clock.getAsLong();
        if (candidates.size() > 1 && now >= passedOverUntil) {
            // An appender may block, and this can be an event loop's thread or the CRT's.
            Daemons.named("pqtls-log-")
                    .newThread(() -> LOG.info(
                            "The {} engine cannot read what {} answers. For ten minutes, it is tried last.",
                            engine,
                            endpoint))
                    .start();
            passedOver = engine;
            passedOverUntil = now + STAND_IN_FOR;
        }
        return candidates.size() > 1;
    }

    private Engine own() {
        return candidates.get(0);
    }

    private Engine first() {
        return standIn != null && clock.getAsLong() < standInUntil ? standIn : own();
    }

    private void putFirstIfInDoubt(Engine engine) {
        long now = clock.getAsLong();
        if (!engine.equals(first()) && failuresInARow >= FAILURES_TO_DOUBT && now >= trustedUntil) {
            LOG.info("The {} engine does not reach {}. For ten minutes, {} is tried first.", own(), endpoint, engine);
            standIn = engine;
            standInUntil = now + STAND_IN_FOR;
        }
    }
}
