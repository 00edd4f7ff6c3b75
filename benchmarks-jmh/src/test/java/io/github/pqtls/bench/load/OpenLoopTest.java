package io.github.pqtls.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.ClientSettings;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.server.EndpointSpec;
import io.github.pqtls.bench.server.ServerProcess;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OpenLoopTest {
    @Test
    void latencyIncludesTheQueueAndLeavesOutLearning() {
        EndpointSpec slow = new EndpointSpec();
        slow.serviceMillis = 30;
        ClientSettings one = new ClientSettings();
        one.maxConcurrency = 1;
        try (ServerProcess server = new ServerProcess()) {
            Outcome outcome = OpenLoop.alone(
                    server,
                    new Lane(
                            "queue",
                            Contender.hybrid(Client.PQ_BORINGSSL, Api.ASYNC),
                            one,
                            slow,
                            Traffic.steady(200, 45),
                            3));
            assertThat(outcome.micros().getTotalCount()).isEqualTo(6);
            // Nine calls of 30 ms in turn, the last one due at 40 ms. A busy machine only adds to it.
            assertThat(outcome.millis(100)).isGreaterThan(200);
        }
    }

    @Test
    void burstsNeverShareASlotAndKeepTheirPeriod() {
        Timetable timetable = new Timetable(125);
        List<Double> all = new ArrayList<>();
        Stream.concat(Scenario.variations().stream(), Scenario.variations().stream())
                .map(Scenario::traffic)
                .filter(traffic -> !traffic.steady())
                .sorted(Comparator.comparing(Traffic::irregular))
                .forEach(traffic -> {
                    double[] starts = timetable.book(traffic);
                    assertThat(starts).hasSize(traffic.count()).isSorted();
                    for (int i = 1; i < starts.length && !traffic.irregular(); i++) {
                        assertThat(starts[i] - starts[i - 1]).isEqualTo(traffic.gapMillis());
                    }
                    Arrays.stream(starts).forEach(all::add);
                });
        assertThat(all).isNotEmpty().doesNotHaveDuplicates();
    }
}
