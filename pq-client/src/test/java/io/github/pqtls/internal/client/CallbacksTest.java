package io.github.pqtls.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.support.FakeClock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** On a fake clock. A thread that the test does not run stands for one that is blocked. */
class CallbacksTest {
    private final FakeClock clock = new FakeClock();
    private final Deque<Runnable> threads = new ArrayDeque<>();
    private final List<Integer> ran = new ArrayList<>();
    private final Callbacks callbacks = new Callbacks(threads::add, clock, 1);

    private void submit(int... ids) {
        IntStream.of(ids).forEach(id -> callbacks.execute(() -> ran.add(id)));
    }

    @Test
    void briefCallbacksShareOneThread() {
        submit(1, 2, 3);
        clock.advance(4);
        threads.remove().run();
        clock.advance(100);

        assertThat(ran).containsExactly(1, 2, 3);
        assertThat(threads).isEmpty();
    }

    @Test
    void thoseBehindABlockedOneEachGetAThreadAndLaterOnesDoNotWaitForIt() {
        submit(1, 2, 3);
        Runnable blocked = threads.remove();

        clock.advance(5);
        threads.remove().run();
        assertThat(threads).hasSize(2);
        submit(4, 5);
        blocked.run();
        threads.forEach(Runnable::run);

        assertThat(ran).containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void afterCloseNoneDependsOnTheTimer() {
        submit(1, 2);
        threads.remove();

        callbacks.close();
        submit(3, 4);

        assertThat(threads).hasSize(3);
    }
}
