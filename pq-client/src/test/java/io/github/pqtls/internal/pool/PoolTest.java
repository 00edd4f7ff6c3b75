package io.github.pqtls.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.PqPolicyException;
import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.pool.Rig.Link;
import io.github.pqtls.internal.pool.Rig.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PoolTest {
    private final PqPolicyException refusal = new PqPolicyException("refused");

    private static List<Request> hold(Rig rig, int count) {
        List<Request> requests = Stream.generate(rig::request).limit(count).toList();
        rig.finishOpenings();
        return requests;
    }

    @Test
    void theNewestIdleConnectionIsLentAndTheSurplusExpires() {
        Rig rig = new Rig(5, 0, 1000, 0);
        List<Request> first = hold(rig, 3);
        first.forEach(request -> request.release(Outcome.REUSABLE));

        for (int i = 0; i < 5; i++) {
            Request request = rig.request();
            assertThat(request.link).isSameAs(first.get(2).link);
            request.release(Outcome.REUSABLE);
            rig.advance(400);
        }

        assertThat(rig.open()).isEqualTo(1);
    }

    @Test
    void aWaiterTakesAFreedConnectionIfThatComesBeforeItsNewOne() {
        Rig rig = new Rig(5, 0, 1000, 0);
        Request holder = hold(rig, 1).get(0);
        Request waiter = rig.request();

        holder.release(Outcome.REUSABLE);
        rig.finishOpening();

        assertThat(waiter.link).isSameAs(holder.link);
        assertThat(rig.pool.state()).isEqualTo(new Pool.State(5, 1, 1, 0, 0));
    }

    @Test
    void theAcquisitionDeadlineIsNotRestartedAndNamesTheLastFailure() {
        Rig rig = new Rig(1, 0, 1000, 0);
        Request first = rig.request();
        Request second = rig.request();
        rig.advance(6000);
        rig.opening.remove().completeExceptionally(new IOException("no route"));

        rig.advance(3999);
        assertThat(first.failure).hasMessage("no route");
        assertThat(second.waiting()).isTrue();
        rig.advance(1);

        assertThat(second.failure).hasMessageContainingAll("10 s", "opening 1, waiting 1", "no route");
    }

    @Test
    void ageIsCheckedOnBorrowAfterAFreeze() {
        for (Rig rig : List.of(new Rig(5, 0, 1000, 0), new Rig(5, 0, 60_000, 1000))) {
            hold(rig, 2).forEach(request -> request.release(Outcome.REUSABLE));

            rig.freeze(1000);

            assertThat(rig.request().waiting()).isTrue();
            assertThat(rig.open()).isZero();
        }
    }

    @Test
    void aConnectionInUseIsReplacedBeforeItRetiresSoNoRequestWaits() {
        Rig rig = new Rig(1, 0, 60_000, 10_000);
        hold(rig, 1).get(0).release(Outcome.REUSABLE);

        for (int step = 0; step < 10_000; step++) {
            Request request = rig.request();
            assertThat(request.holding()).isTrue();
            assertThat(request.ageWhenLent).isLessThan(Rig.nanos(10_000));
            rig.advance(10);
            request.release(Outcome.REUSABLE);
            rig.finishOpenings();
        }

        assertThat(rig.links).hasSizeBetween(11, 14);
        rig.advance(10_000);
        rig.finishOpenings();
        rig.advance(60_000);
        assertThat(rig.opening).as("an unused connection gets no successor").isEmpty();
        assertThat(rig.open()).isZero();
    }

    @Test
    void lifetimesAreCutAtRandomByUpToAQuarter() {
        Rig rig = new Rig(50, 0, 600_000, 100_000);
        var warmed = rig.pool.warmUp(50);
        rig.finishOpenings();
        assertThat(warmed).isCompleted();

        rig.advance(74_999);
        assertThat(rig.open()).isEqualTo(50);
        rig.advance(12_500);
        assertThat(rig.open()).isBetween(10L, 40L);
        rig.advance(12_501);
        assertThat(rig.open()).isZero();
    }

    @Test
    void minIdleIsRenewedAheadOfTimeAndLapsesAfterAnHourWithNoCall() {
        Rig rig = new Rig(5, 2, 60_000, 0);
        hold(rig, 1).get(0).release(Outcome.REUSABLE);

        rig.advance(59_990);
        assertThat(rig.open()).isEqualTo(2);
        assertThat(rig.opening).hasSize(2);

        for (int second = 0; second < 3700; second++) {
            rig.finishOpenings();
            rig.advance(1000);
        }
        assertThat(rig.open() + rig.opening.size()).isZero();
    }

    @Test
    void minIdleBacksOffFromFailuresAndFromAServerThatHangsUp() {
        for (boolean hangsUp : List.of(false, true)) {
            Rig rig = new Rig(5, 1, 60_000, 0);
            var unused = rig.pool.warmUp(0);
            int attempts = 0;
            for (int step = 0; step < 6000; step++, rig.advance(100)) {
                for (; !rig.opening.isEmpty(); attempts++) {
                    if (hangsUp) {
                        rig.finishOpening().hangUp();
                    } else {
                        rig.opening.remove().completeExceptionally(new IOException("down"));
                    }
                }
            }
            assertThat(attempts).as("in ten minutes").isBetween(15, 28);
        }
    }

    @Test
    void aRefusalCountsOnlyIfNoOpeningBesideItSucceeds() {
        Rig mixed = new Rig(5, 0, 1000, 0);
        List<Request> served = List.of(mixed.request(), mixed.request());
        mixed.opening.remove().completeExceptionally(refusal);
        mixed.finishOpenings();
        assertThat(served).allMatch(Request::holding);

        Rig classical = new Rig(5, 0, 1000, 0);
        List<Request> refused = List.of(classical.request(), classical.request());
        classical.opening.remove().completeExceptionally(refusal);
        classical.opening.remove().completeExceptionally(refusal);
        assertThat(refused).extracting(request -> request.failure).containsExactly(refusal, refusal);
        assertThat(classical.opening).isEmpty();
    }

    @Test
    void aRefusedRequestWaitsForALeasedConnectionAndTheEndpointIsAskedOnlyNowAndThen() {
        Rig rig = new Rig(50, 0, 60_000, 0);
        Request holder = hold(rig, 1).get(0);
        List<Request> waiters = Stream.generate(rig::request).limit(5).toList();

        int dials = 0;
        for (int step = 0; step < 300; step++, rig.advance(10)) {
            for (; !rig.opening.isEmpty(); dials++) {
                rig.opening
                        .remove()
                        .completeExceptionally(
                                step < 200
                                        ? refusal
                                        : new PartlyRefusedException("one is dead too", new IOException()));
            }
        }
        assertThat(dials).as("one for each request, then two a second").isBetween(10, 11);
        assertThat(waiters).allMatch(Request::waiting);

        holder.release(Outcome.REUSABLE);
        assertThat(waiters.get(0).link).isSameAs(holder.link);

        waiters.get(0).release(Outcome.SERVER_CLOSING);
        while (!rig.opening.isEmpty()) {
            rig.opening.remove().completeExceptionally(refusal);
        }
        assertThat(waiters.subList(1, 5))
                .as("nothing is left to wait for")
                .allMatch(waiter -> refusal.equals(waiter.failure));
    }

    @Test
    void aPauseLeavesNothingOpenAndStartingOverReopensAsMany() {
        Rig rig = new Rig(5, 1, 60_000, 0);
        List<Request> requests = hold(rig, 3);
        requests.subList(0, 2).forEach(request -> request.release(Outcome.REUSABLE));

        rig.pool.pause();
        assertThat(requests.get(2).failure).hasMessageContaining("snapshot");
        requests.get(2).release(Outcome.UNUSED);
        hold(rig, 1).get(0).release(Outcome.REUSABLE);
        rig.advance(5000);
        assertThat(rig.open() + rig.opening.size()).isZero();

        rig.pool.startOver();
        assertThat(rig.opening).hasSize(3);
    }

    @Test
    void startingOverLetsACallEndButNeverLendsItsConnectionAgain() {
        Rig rig = new Rig(5, 0, 60_000, 0);
        List<Request> requests = hold(rig, 2);
        requests.get(0).release(Outcome.REUSABLE);

        rig.pool.startOver();

        assertThat(rig.links).filteredOn(Link::isOpen).containsExactly(requests.get(1).link);
        requests.get(1).release(Outcome.REUSABLE);
        assertThat(rig.open() + rig.opening.size()).isZero();
    }

    @Test
    void aDeadIdleConnectionTakesThoseThatLayIdleBesideIt() {
        Rig rig = new Rig(5, 0, 60_000, 0);
        List<Request> requests = hold(rig, 4);
        requests.subList(0, 3).forEach(request -> request.release(Outcome.REUSABLE));
        rig.advance(5000);
        Request unlucky = rig.request();
        rig.advance(10);
        requests.get(3).release(Outcome.REUSABLE);

        unlucky.release(Outcome.RESET);

        assertThat(rig.links).filteredOn(Link::isOpen).containsExactly(requests.get(3).link);
    }

    @Test
    void aPolicySeesTheTrafficAndItsPlanTakesEffectAtOnce() {
        List<PoolPolicy.Use> uses = new ArrayList<>();
        AtomicReference<PoolPlan> plan =
                new AtomicReference<>(new PoolPlan(1, 0, Rig.nanos(9000), 100, 100, Rig.nanos(500)));
        Rig rig = new Rig(50, 0, 60_000, 0, new PoolPolicy() {
            @Override
            public PoolPlan plan(long now, long timeToOpen) {
                return plan.get();
            }

            @Override
            public void used(long now, Use use) {
                uses.add(use);
            }
        });
        List<Request> requests = hold(rig, 2);
        assertThat(requests.get(1).waiting()).isTrue();

        plan.set(new PoolPlan(4, 4, Rig.nanos(9000), 100, 1, Scheduler.NEVER));
        rig.advance(500);
        rig.finishOpenings();
        requests.get(0).release(Outcome.REUSABLE);

        assertThat(requests.get(1).holding()).isTrue();
        assertThat(rig.pool.state()).isEqualTo(new Pool.State(4, 1, 2, 1, 0));
        assertThat(uses)
                .containsExactly(new PoolPolicy.Use(Outcome.REUSABLE, Strain.NONE, 0, 0, 1, Rig.nanos(500), true, 2));
    }

    @Test
    void aLongQueueOfRequestsThatFailAtOnceDoesNotOverflowTheStack() {
        Rig rig = new Rig(1, 0, 1000, 0);
        Request holder = hold(rig, 1).get(0);
        AtomicInteger served = new AtomicInteger();
        for (int i = 0; i < 10_000; i++) {
            rig.pool.acquire(new Borrower<>() {
                @Override
                public void granted(Lease<Link> lease, Link link, Pool.State state, boolean waited) {
                    served.incrementAndGet();
                    lease.release(Outcome.UNUSED);
                }

                @Override
                public void failed(Throwable failure) {}
            });
        }

        holder.release(Outcome.REUSABLE);

        assertThat(served).hasValue(10_000);
    }

    @Test
    void anErrorFromOneBorrowerStrandsNoOther() {
        Rig rig = new Rig(1, 0, 1000, 0);
        rig.pool.acquire(new Borrower<>() {
            @Override
            public void granted(Lease<Link> lease, Link link, Pool.State state, boolean waited) {}

            @Override
            public void failed(Throwable failure) {
                throw new StackOverflowError("a bug in a callback");
            }
        });
        Request second = rig.request();

        rig.opening.remove().completeExceptionally(new IOException("down"));
        rig.finishOpening();

        assertThat(second.holding()).isTrue();
    }

    @Test
    void openingsAreBoundedAndTheRestFollowAsRoomComesFree() {
        Rig rig = new Rig(2000, 0, 60_000, 0);
        List<Request> requests = Stream.generate(rig::request).limit(2000).toList();

        while (!rig.opening.isEmpty()) {
            assertThat(rig.opening).hasSize(Math.min(Openings.MOST, 2000 - rig.links.size()));
            rig.finishOpening();
        }

        assertThat(requests).allMatch(Request::holding);
    }

    @Test
    void minIdleAboveTheBoundFillsAndTheTimeToOpenCountsTheWaitForRoom() {
        AtomicLong timeToOpen = new AtomicLong();
        Rig rig = new Rig(256, 256, 60_000, 0, (now, ahead) -> {
            timeToOpen.set(ahead);
            return new PoolPlan(256, 0, Rig.nanos(60_000), 100, 100, Scheduler.NEVER);
        });
        var unused = rig.pool.warmUp(0);

        for (int wave = 0; wave < 4; wave++) {
            assertThat(rig.opening).hasSize(Openings.MOST);
            rig.advance(100);
            for (int i = 0; i < Openings.MOST; i++) {
                rig.finishOpening();
            }
        }

        assertThat(rig.open()).isEqualTo(256);
        assertThat(timeToOpen.get()).isGreaterThan(Rig.nanos(400));
    }

    @Property(tries = 300, seed = "20261225")
    void anyOrderOfEventsKeepsTheBooksRight(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 5) int limit, @ForAll boolean aging) {
        Random random = new Random(seed);
        Rig rig = new Rig(limit, random.nextInt(limit + 1), 3000, aging ? 5000 : 0);
        List<Request> requests = new ArrayList<>();
        List<CompletableFuture<Void>> warmUps = new ArrayList<>();
        for (int step = 0; step < 200; step++) {
            int event = random.nextInt(12);
            if (event < 3) {
                requests.add(rig.request());
            } else if (event < 6 && !requests.isEmpty()) {
                Request request = requests.get(requests.size() - 1 - random.nextInt(Math.min(requests.size(), 6)));
                request.release(
                        random.nextBoolean()
                                ? Outcome.REUSABLE
                                : List.of(Outcome.values()).get(random.nextInt(Outcome.values().length)));
            } else if (event < 8 && !rig.opening.isEmpty()) {
                rig.finishOpening();
            } else if (event == 8 && !rig.opening.isEmpty()) {
                rig.opening
                        .removeLast()
                        .completeExceptionally(random.nextBoolean() ? refusal : new IOException("down"));
            } else if (event == 9 && !rig.links.isEmpty()) {
                rig.links.get(random.nextInt(rig.links.size())).hangUp();
            } else if (event == 10) {
                warmUps.add(rig.pool.warmUp(random.nextInt(limit + 1)));
            } else {
                rig.advance(random.nextInt(2000));
            }
            checkBooks(rig, requests, limit, aging);
        }

        rig.pool.close();
        rig.finishOpenings();

        assertThat(requests).noneMatch(request -> request.waiting() || request.holding());
        assertThat(warmUps).allMatch(CompletableFuture::isDone);
        assertThat(rig.links).allMatch(link -> link.closedBecause != null);
    }

    private static void checkBooks(Rig rig, List<Request> requests, int limit, boolean aging) {
        Pool.State state = rig.pool.state();
        List<Request> holders = requests.stream().filter(Request::holding).toList();
        assertThat(holders.stream().map(holder -> holder.link).distinct().count())
                .isEqualTo(holders.size());
        assertThat(state.leased()).isEqualTo(holders.size()).isLessThanOrEqualTo(limit);
        assertThat((long) state.pending())
                .isEqualTo(requests.stream().filter(Request::waiting).count());
        assertThat((long) state.idle())
                .isEqualTo(rig.open()
                        - holders.stream()
                                .filter(holder -> holder.link.isOpen())
                                .count());
        assertThat(holders.stream().anyMatch(holder -> aging && holder.ageWhenLent >= Rig.nanos(5000)))
                .isFalse();
        if (state.pending() > 0 && state.leased() < limit) {
            assertThat(state.idle()).isZero();
            assertThat(rig.opening.size() + state.leased())
                    .as("a waiting request has something to wait for")
                    .isPositive();
        }
    }
}
