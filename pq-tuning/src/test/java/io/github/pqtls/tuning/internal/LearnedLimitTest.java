package io.github.pqtls.tuning.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LearnedLimitTest {
    private final LearnedLimit exact = LearnedLimit.exact(1.25, 1000);
    private final LearnedLimit bound = LearnedLimit.upperBound(1000);

    @Test
    void oneEventIsAGuessHoweverManyConnectionsItStrikes() {
        for (int connection = 0; connection < 50; connection++) {
            exact.struck(10 + connection, 5, 100, 50);
        }
        assertThat(exact.confirmed()).isFalse();
        assertThat(exact.guess()).isEqualTo(100);

        exact.struck(200, 10, 110, 50);

        assertThat(exact.limit()).isEqualTo(110);
    }

    @Test
    void sightingsThatDisagreeConfirmNoExactLimitButTheHigherBound() {
        for (LearnedLimit learned : List.of(exact, bound)) {
            learned.struck(10, 0, 300, 50);
            learned.struck(20, 15, 100, 50);
        }
        assertThat(exact.confirmed()).isFalse();
        assertThat(bound.limit()).isEqualTo(300);
    }

    @Test
    void whatOutlastsItUndoesAGuessAndALimit() {
        bound.struck(10, 0, 100, 50);
        bound.outlasted(100);
        assertThat(bound.guess()).isEqualTo(LearnedLimit.NONE);

        bound.struck(20, 15, 100, 50);
        bound.struck(30, 25, 100, 50);
        assertThat(bound.confirmed()).as("it has worked before").isFalse();

        bound.struck(Rules.MINUTE, Rules.MINUTE, 100, 50);
        bound.outlasted(99);
        assertThat(bound.confirmed()).isTrue();
        bound.outlasted(100);
        assertThat(bound.confirmed()).isFalse();
    }

    @Test
    void eachTrialEarnsFourTimesTheTrustUpToTheLongest() {
        exact.struck(0, 0, 100, 50);
        long now = 0;
        for (long trust : List.of(50L, 200L, 800L, 1000L)) {
            exact.struck(now, now, 100, 50);
            now += trust;
            assertThat(exact.trusted(now - 1)).isTrue();
            assertThat(exact.trusted(now)).isFalse();
        }
    }
}
