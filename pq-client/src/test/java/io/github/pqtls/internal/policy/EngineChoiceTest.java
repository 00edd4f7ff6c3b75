package io.github.pqtls.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class EngineChoiceTest {
    private static final Engine CRT = Engines.of(TlsEngine.CRT);
    private static final Engine BORINGSSL = Engines.of(TlsEngine.BORINGSSL);
    private static final Engine BOUNCY_CASTLE = Engines.of(TlsEngine.BOUNCY_CASTLE);

    private final AtomicLong now = new AtomicLong();
    private final EngineChoice choice = choice(CRT, BORINGSSL, BOUNCY_CASTLE);

    private EngineChoice choice(Engine... engines) {
        return new EngineChoice(Endpoint.of("https", "kms.test", 443), List.of(engines), now::get);
    }

    private void standIn(Engine engine) {
        choice.failed(CRT);
        choice.failed(CRT);
        choice.served(engine);
    }

    private void pass(int seconds) {
        now.addAndGet(TimeUnit.SECONDS.toNanos(seconds));
    }

    @Test
    void aStandInGoesFirstForTenMinutesHoweverOftenItServes() {
        standIn(BOUNCY_CASTLE);
        pass(599);
        choice.served(BOUNCY_CASTLE);
        assertThat(choice.order()).containsExactly(BOUNCY_CASTLE, CRT, BORINGSSL);

        pass(1);
        assertThat(choice.order()).containsExactly(CRT, BORINGSSL, BOUNCY_CASTLE);
    }

    @Test
    void oneLostHandshakeChangesNothing() {
        choice.failed(CRT);
        choice.served(BORINGSSL);

        assertThat(choice.order()).startsWith(CRT);
    }

    @Test
    void anEngineThatServedWithinAMinuteKeepsItsPlace() {
        choice.served(CRT);
        pass(59);
        standIn(BORINGSSL);
        assertThat(choice.order()).startsWith(CRT);

        pass(1);
        standIn(BORINGSSL);
        assertThat(choice.order()).startsWith(BORINGSSL);
    }

    @Test
    void theOwnEngineIsFirstAgainOnceItServes() {
        standIn(BORINGSSL);
        choice.served(CRT);

        assertThat(choice.order()).startsWith(CRT);
    }

    @Test
    void timeoutsBringBoringSslForwardOnlyWhereItIsACandidate() {
        EngineChoice named = choice(CRT);
        for (int i = 0; i < 2; i++) {
            assertThat(choice.order()).startsWith(CRT);
            choice.timedOut(CRT);
            named.timedOut(CRT);
        }

        assertThat(choice.order()).startsWith(BORINGSSL);
        assertThat(named.order()).containsExactly(CRT);
    }

    @Test
    void anEventLoopThatPassesAnEngineOverRunsNoAppender() throws Exception {
        CompletableFuture<Thread> logging = new CompletableFuture<>();
        Logger log = Logger.getLogger(EngineChoice.class.getName());
        log.setFilter(record -> {
            if (record.getMessage().contains("unreadable.test")) {
                logging.complete(Thread.currentThread());
            }
            return true;
        });
        try {
            new EngineChoice(Endpoint.of("https", "unreadable.test", 443), List.of(CRT, BORINGSSL), now::get)
                    .passOver(CRT);

            assertThat(logging.get(30, TimeUnit.SECONDS)).isNotSameAs(Thread.currentThread());
        } finally {
            log.setFilter(null);
        }
    }

    @Test
    void anEngineThatCannotReadTheAnswersGoesLastAlthoughItsHandshakesSucceed() {
        assertThat(choice.passOver(CRT)).isTrue();
        choice.served(CRT);
        assertThat(choice.order()).containsExactly(BORINGSSL, BOUNCY_CASTLE, CRT);

        pass(600);
        assertThat(choice.order()).startsWith(CRT);
        assertThat(choice(CRT).passOver(CRT)).isFalse();
    }

    @Test
    void withoutRedialsAnEngineThatHasJustServedIsKeptThroughAFailure() {
        EngineChoice history = choice(BORINGSSL, BOUNCY_CASTLE);
        history.served(BORINGSSL);
        history.moveOn(BORINGSSL);
        assertThat(history.order()).startsWith(BORINGSSL);

        pass(61);
        history.moveOn(BORINGSSL);
        assertThat(history.order()).startsWith(BOUNCY_CASTLE);
    }

    @Test
    void withoutRedialsABurstOfFailuresSwitchesOnceAndWhenAllFailTheFirstStays() {
        EngineChoice history = choice(BORINGSSL, BOUNCY_CASTLE);
        history.moveOn(BORINGSSL);
        history.moveOn(BORINGSSL);
        assertThat(history.order()).startsWith(BOUNCY_CASTLE);

        history.moveOn(BOUNCY_CASTLE);
        history.moveOn(BORINGSSL);
        assertThat(history.order()).startsWith(BORINGSSL);
    }

    @Test
    void withoutRedialsAStandInStaysForAsLongAsItServes() {
        EngineChoice history = choice(BORINGSSL, BOUNCY_CASTLE);
        history.moveOn(BORINGSSL);
        pass(86_400);
        history.served(BOUNCY_CASTLE);
        history.moveOn(BOUNCY_CASTLE);

        assertThat(history.order()).startsWith(BOUNCY_CASTLE);
    }

    @Test
    void withoutRedialsAStandInThatIsTriedAndNeverHeardOfGivesWay() {
        EngineChoice history = choice(BORINGSSL, BOUNCY_CASTLE);
        history.moveOn(BORINGSSL);
        pass(3600);
        assertThat(history.take()).isEqualTo(BOUNCY_CASTLE);
        history.served(BOUNCY_CASTLE);
        pass(3600);
        assertThat(history.take()).isEqualTo(BOUNCY_CASTLE);

        pass(60);
        assertThat(history.take()).isEqualTo(BORINGSSL);
    }
}
