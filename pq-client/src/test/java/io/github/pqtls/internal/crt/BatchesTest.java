package io.github.pqtls.internal.crt;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.support.FakeClock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchesTest {
    private static final int RECORD = 16 * 1024;

    private final FakeClock clock = new FakeClock();
    private final List<Integer> passed = new ArrayList<>();
    private final Batches batches = new Batches(part -> passed.add(part.length), clock);

    @Test
    void aSmallPartIsNotHeld() {
        batches.add(new byte[500]);

        assertThat(passed).containsExactly(500);
    }

    @Test
    void largePartsWaitForAFullBatch() {
        for (int i = 0; i < 15; i++) {
            batches.add(new byte[RECORD]);
        }
        assertThat(passed).isEmpty();

        batches.add(new byte[RECORD]);
        assertThat(passed).hasSize(16);
    }

    @Test
    void aServerThatPausesHasItsPartsPassedOnInOrderEachTime() {
        for (int i = 0; i < 2; i++) {
            passed.clear();
            batches.add(new byte[RECORD]);
            batches.add(new byte[7]);
            assertThat(passed).isEmpty();

            clock.advance(2);
            assertThat(passed).containsExactly(RECORD, 7);
        }
    }
}
