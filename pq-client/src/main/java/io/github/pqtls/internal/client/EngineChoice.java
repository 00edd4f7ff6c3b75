package io.github.pqtls.internal.client;

import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.address.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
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
    private final List<TlsEngine> candidates;
    private final TlsEngine preferred;
    private final LongSupplier clock;
    private TlsEngine standIn;
    private long standInUntil;
    private long trustedUntil;
    private TlsEngine passedOver;
    private long passedOverUntil;
    private int failuresInARow;

    /** The client's own engine is the first candidate. */
    EngineChoice(Endpoint endpoint, List<TlsEngine> candidates, LongSupplier clock) {
        this.endpoint = endpoint;
        this.candidates = List.copyOf(candidates);
        this.preferred = candidates.get(0);
        this.standIn = preferred;
        this.passedOver = preferred;
        this.clock = clock;
    }

    synchronized List<TlsEngine> order() {
        TlsEngine first = first();
        List<TlsEngine> order = new ArrayList<>(candidates);
        order.remove(first);
        order.add(0, first);
        if (clock.getAsLong() < passedOverUntil) {
            order.remove(passedOver);
            order.add(passedOver);
        }
        return order;
    }

    synchronized void served(TlsEngine engine) {
        if (engine == preferred) {
            failuresInARow = 0;
            trustedUntil = clock.getAsLong() + TRUSTED_FOR;
            standInUntil = 0;
        } else {
            putFirstIfInDoubt(engine);
        }
    }

    /** A handshake failed in a way that may be the engine's doing. */
    synchronized void failed(TlsEngine engine) {
        if (engine == preferred) {
            failuresInARow = Math.min(FAILURES_TO_DOUBT, failuresInARow + 1);
        }
    }

    /**
     * A timeout leaves no time for another engine, so only later connections can try one. BoringSSL is the one that may
     * help: it has the smallest ClientHello, and never stalls on purpose.
     */
    synchronized void timedOut(TlsEngine engine) {
        failed(engine);
        if (engine != TlsEngine.BORINGSSL && candidates.contains(TlsEngine.BORINGSSL) && first() == preferred) {
            putFirstIfInDoubt(TlsEngine.BORINGSSL);
        }
    }

    /** The engine connects, but cannot read what the server answers. Returns whether another will be tried before it. */
    synchronized boolean passOver(TlsEngine engine) {
        long now = clock.getAsLong();
        if (candidates.size() > 1 && now >= passedOverUntil) {
            LOG.info("The {} engine cannot read what {} answers. For ten minutes, it is tried last.", engine, endpoint);
            passedOver = engine;
            passedOverUntil = now + STAND_IN_FOR;
        }
        return candidates.size() > 1;
    }

    private TlsEngine first() {
        return clock.getAsLong() < standInUntil ? standIn : preferred;
    }

    private void putFirstIfInDoubt(TlsEngine engine) {
        long now = clock.getAsLong();
        if (engine != first() && failuresInARow >= FAILURES_TO_DOUBT && now >= trustedUntil) {
            LOG.info(
                    "The {} engine does not reach {}. For ten minutes, {} is tried first.",
                    preferred,
                    endpoint,
                    engine);
            standIn = engine;
            standInUntil = now + STAND_IN_FOR;
        }
    }
}
