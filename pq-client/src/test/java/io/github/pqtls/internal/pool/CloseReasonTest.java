package io.github.pqtls.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.pool.Rig.Request;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CloseReasonTest {
    private static Request holding(Rig rig) {
        Request request = rig.request();
        rig.finishOpenings();
        return request;
    }

    private static Rig.Link idle(Rig rig) {
        Request request = holding(rig);
        request.release(Outcome.REUSABLE);
        return request.link;
    }

    @ParameterizedTest
    @CsvSource({
        "REUSABLE,",
        "UNUSED,",
        "SERVER_CLOSING, SERVER_CLOSING",
        "UNREADABLE, UNREADABLE",
        "ABANDONED, REQUEST_ABANDONED",
        "RESET, RESET",
        "SILENT, SILENT"
    })
    void aRequestsOutcomeNamesTheReason(Outcome outcome, CloseReason reason) {
        Request request = holding(new Rig(5, 0, 1000, 0));

        request.release(outcome);

        assertThat(request.link.closedBecause).isEqualTo(reason);
    }

    @ParameterizedTest
    @CsvSource({"1000, 0, IDLE_TOO_LONG", "60000, 1000, TIME_TO_LIVE"})
    void theClockNamesTheLimitThatWasReached(long idleTime, long timeToLive, CloseReason reason) {
        Rig rig = new Rig(5, 0, idleTime, timeToLive);
        Rig.Link link = idle(rig);

        rig.advance(1000);

        assertThat(link.closedBecause).isEqualTo(reason);
    }

    @Test
    void aDeadConnectionIsToldFromThoseThatLayBesideIt() {
        Rig rig = new Rig(5, 0, 1000, 0);
        Request first = holding(rig);
        Request second = holding(rig);
        Rig.Link closedByServer = idle(rig);
        closedByServer.hangUp();
        first.release(Outcome.REUSABLE);
        second.release(Outcome.REUSABLE);
        rig.advance(500);

        rig.request().release(Outcome.SILENT);

        assertThat(closedByServer.closedBecause).isEqualTo(CloseReason.CLOSED_BY_PEER);
        assertThat(second.link.closedBecause).isEqualTo(CloseReason.SILENT);
        assertThat(first.link.closedBecause).isEqualTo(CloseReason.IDLE_BESIDE_LOST);
    }

    @Test
    void aPlanClosesAtItsCapAndAboveItsLimit() {
        AtomicInteger limit = new AtomicInteger(2);
        Rig rig = new Rig(
                2,
                0,
                1000,
                0,
                (now, timeToOpen) ->
                        new PoolPlan(limit.get(), 0, Rig.nanos(1000), PoolPlan.UNLIMITED, 2, Scheduler.NEVER));
        Request first = holding(rig);
        Request second = holding(rig);
        limit.set(1);
        var unused = rig.pool.warmUp(0);

        first.release(Outcome.REUSABLE);
        second.release(Outcome.REUSABLE);
        rig.request().release(Outcome.REUSABLE);

        assertThat(first.link.closedBecause).isEqualTo(CloseReason.SURPLUS);
        assertThat(second.link.closedBecause).isEqualTo(CloseReason.REQUEST_CAP);
    }

    @Test
    void aSnapshotIsToldFromARestoreEvenWhenTheCallEndsLater() {
        Rig rig = new Rig(5, 0, 1000, 0);
        Request running = holding(rig);
        rig.pool.startOver();
        running.release(Outcome.REUSABLE);
        Request interrupted = holding(rig);

        rig.pool.pause();
        interrupted.release(Outcome.ABANDONED);

        assertThat(running.link.closedBecause).isEqualTo(CloseReason.RESTORED);
        assertThat(interrupted.link.closedBecause).isEqualTo(CloseReason.SNAPSHOT);
    }

    @Test
    void anEvictionIsToldFromTheClientsClose() {
        Rig evicted = new Rig(5, 0, 1000, 0);
        Rig closed = new Rig(5, 0, 1000, 0);
        Rig.Link ofEvicted = idle(evicted);
        Rig.Link ofClosed = idle(closed);

        evicted.pool.closeIfUnused();
        closed.pool.close();

        assertThat(ofEvicted.closedBecause).isEqualTo(CloseReason.ENDPOINT_EVICTED);
        assertThat(ofClosed.closedBecause).isEqualTo(CloseReason.CLIENT_CLOSED);
    }
}
