package io.github.pqtls.tuning.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.internal.pool.PoolPlan;
import org.junit.jupiter.api.Test;

class RequestCapTest {
    private final RequestCap cap = new RequestCap();

    @Test
    void aCapWithoutAWordIsLearnedFromRepeatedHangUpsAndLaterTestedAgain() {
        long now = 2 * Rules.SECOND;
        cap.onHangUp(0, 25);
        cap.onHangUp(now, 25);
        assertThat(cap.closeAt(now)).isEqualTo(PoolPlan.UNLIMITED);

        cap.onAnswered(25);
        cap.onHangUp(now, 25);

        assertThat(cap.closeAt(now)).isEqualTo(25);
        assertThat(cap.renewAt(now, 100, 20)).isEqualTo(20);
        assertThat(cap.closeAt(11 * Rules.MINUTE)).isEqualTo(PoolPlan.UNLIMITED);
    }

    @Test
    void restartsAreNotTakenForACap() {
        for (long now = 0; now < Rules.MINUTE; now += 4 * Rules.SECOND) {
            for (int connection = 0; connection < 50; connection++) {
                cap.onHangUp(now, 1);
            }
            cap.onAnswered(2);

            assertThat(cap.closeAt(now)).isEqualTo(PoolPlan.UNLIMITED);
        }
    }

    @Test
    void anAnnouncedCapIsLeftToTheServer() {
        cap.onAnnounced(25);

        assertThat(cap.cap(0)).isEqualTo(25);
        assertThat(cap.closeAt(0)).isEqualTo(PoolPlan.UNLIMITED);
    }
}
