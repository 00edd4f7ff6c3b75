package io.github.pqtls.tuning.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LessonTest {
    private final Lesson exact = Lesson.exact(1.25, 1000);
    private final Lesson bound = Lesson.upperBound(1000);

    @Test
    void oneEventIsAGuessHoweverManyConnectionsItStrikes() {
        for (int connection = 0; connection < 50; connection++) {
            exact.saw(10 + connection, 5, 100, 50);
        }
        assertThat(exact.confirmed()).isFalse();
        assertThat(exact.guess()).isEqualTo(100);

        exact.saw(200, 10, 110, 50);

        assertThat(exact.limit()).isEqualTo(110);
    }

    @Test
    void sightingsThatDisagreeConfirmNoExactLimitButTheHigherBound() {
        for (Lesson lesson : List.of(exact, bound)) {
            lesson.saw(10, 0, 300, 50);
            lesson.saw(20, 15, 100, 50);
        }
        assertThat(exact.confirmed()).isFalse();
        assertThat(bound.limit()).isEqualTo(300);
    }

    @Test
    void whatOutlastsItUndoesAGuessAndALimit() {
        bound.saw(10, 0, 100, 50);
        bound.outlasted(100);
        assertThat(bound.guess()).isEqualTo(Lesson.NONE);

        bound.saw(20, 15, 100, 50);
        bound.saw(30, 25, 100, 50);
        assertThat(bound.confirmed()).as("it has worked before").isFalse();

        bound.saw(Rules.MINUTE, Rules.MINUTE, 100, 50);
        bound.outlasted(99);
        assertThat(bound.confirmed()).isTrue();
        bound.outlasted(100);
        assertThat(bound.confirmed()).isFalse();
    }

    @Test
    void eachTrialEarnsFourTimesTheTrustUpToTheLongest() {
        exact.saw(0, 0, 100, 50);
        long now = 0;
        for (long trust : List.of(50L, 200L, 800L, 1000L)) {
            exact.saw(now, now, 100, 50);
            now += trust;
            assertThat(exact.trusted(now - 1)).isTrue();
            assertThat(exact.trusted(now)).isFalse();
        }
    }
}
