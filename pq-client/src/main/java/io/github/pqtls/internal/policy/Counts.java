package io.github.pqtls.internal.policy;

import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What one client negotiated and sent. */
public final class Counts {
    private final Map<NamedGroup, LongAdder> handshakes = new ConcurrentHashMap<>();
    private final Map<NamedGroup, LongAdder> requests = new ConcurrentHashMap<>();
    private final LongAdder resumed = new LongAdder();
    private final LongAdder refused = new LongAdder();
    private final LongAdder plaintext = new LongAdder();

    public record Totals(
            Map<NamedGroup, Long> handshakes,
            Map<NamedGroup, Long> requests,
            long resumed,
            long refused,
            long plaintext) {}

    void handshake(Handshake handshake) {
        of(handshakes, handshake).increment();
        resumed.add(handshake.resumed() ? 1 : 0);
    }

    void refusal() {
        refused.increment();
    }

    void request(@Nullable Handshake handshake) {
        (handshake == null ? plaintext : of(requests, handshake)).increment();
    }

    Totals totals() {
        return new Totals(sums(handshakes), sums(requests), resumed.sum(), refused.sum(), plaintext.sum());
    }

    private static LongAdder of(Map<NamedGroup, LongAdder> counts, Handshake handshake) {
        return counts.computeIfAbsent(handshake.group(), unused -> new LongAdder());
    }

    private static Map<NamedGroup, Long> sums(Map<NamedGroup, LongAdder> counts) {
        Map<NamedGroup, Long> sums = new EnumMap<>(NamedGroup.class);
        counts.forEach((group, count) -> sums.put(group, count.sum()));
        sums.values().removeIf(sum -> sum == 0);
        return Collections.unmodifiableMap(sums);
    }
}
