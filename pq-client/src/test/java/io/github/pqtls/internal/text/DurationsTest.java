package io.github.pqtls.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({
        "250ms,PT0.25S",
        "1.5 S,PT1.5S",
        "5m,PT5M",
        "1m30s,PT90S",
        "2 hours,PT2H",
        "pt5s,PT5S",
        "7µs,PT0.000007S",
        "0,PT0S"
    })
    void readsWhatPeopleType(String text, Duration expected) {
        assertThat(Durations.parse(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "5", "-1s", "PT-1S", "1,5s", "5 weeks", "1s2", "99999999999d"})
    void rejectsTheRest(String text) {
        assertThat(Durations.parse(text)).isNull();
    }
}
