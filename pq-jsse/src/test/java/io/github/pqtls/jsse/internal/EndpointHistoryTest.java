package io.github.pqtls.jsse.internal;

import static io.github.pqtls.TlsEngine.BORINGSSL;
import static io.github.pqtls.TlsEngine.BOUNCY_CASTLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class EndpointHistoryTest {
    private long now = -5;
    private final EndpointHistory history = new EndpointHistory(BORINGSSL, () -> now);

    @Test
    void anEngineThatHasJustServedIsKeptThroughAFailure() {
        history.served(BORINGSSL);
        history.failed(BORINGSSL, BOUNCY_CASTLE);
        assertThat(history.engine()).isEqualTo(BORINGSSL);

        now += TimeUnit.SECONDS.toNanos(61);
        history.failed(BORINGSSL, BOUNCY_CASTLE);
        assertThat(history.engine()).isEqualTo(BOUNCY_CASTLE);
    }

    @Test
    void aBurstOfFailuresSwitchesOnceAndWhenBothFailTheFirstStays() {
        history.failed(BORINGSSL, BOUNCY_CASTLE);
        history.failed(BORINGSSL, BOUNCY_CASTLE);
        assertThat(history.engine()).isEqualTo(BOUNCY_CASTLE);

        history.failed(BOUNCY_CASTLE, BOUNCY_CASTLE);
        history.failed(BORINGSSL, BOUNCY_CASTLE);
        assertThat(history.engine()).isEqualTo(BORINGSSL);
    }
}
