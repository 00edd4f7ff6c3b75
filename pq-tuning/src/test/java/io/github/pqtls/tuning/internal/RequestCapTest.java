package io.github.pqtls.tuning.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.internal.pool.PoolPlan;
import org.junit.jupiter.api.Test;

class RequestCapTest {
    private final RequestCap cap = new RequestCap();

    @Test
    void aCapWithoutAWordIsLearnedFromTwoEqualHangUpsAndLaterTestedAgain() {
        cap.onHangUp(0, 7);
        cap.onHangUp(0, 25);
        assertThat(cap.closeAt(1)).isEqualTo(PoolPlan.UNLIMITED);

        cap.onHangUp(0, 25);
        cap.onKeptOpen(25);

        assertThat(cap.closeAt(1)).isEqualTo(25);
        assertThat(cap.renewAt(1, 100, 20)).isEqualTo(20);
        assertThat(cap.closeAt(11 * Rules.MINUTE)).isEqualTo(PoolPlan.UNLIMITED);
    }

    @Test
    void anAnnouncedCapIsLeftToTheServer() {
        cap.onAnnounced(25);

        assertThat(cap.cap(0)).isEqualTo(25);
        assertThat(cap.closeAt(0)).isEqualTo(PoolPlan.UNLIMITED);
    }
}
