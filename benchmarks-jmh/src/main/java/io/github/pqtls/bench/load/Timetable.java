package io.github.pqtls.bench.load;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Gives each burst a slot of its own, so that clients running side by side do not burst at once. */
final class Timetable {
    private final double slotMillis;
    private final BitSet taken = new BitSet();

    Timetable(double slotMillis) {
        this.slotMillis = slotMillis;
    }

    /** Regular traffic is shifted as a whole, so book it first. An irregular burst moves to the next free slot. */
    double[] book(Traffic traffic) {
        int[] slots = Arrays.stream(traffic.startMillis())
                .mapToInt(start -> (int) Math.round(start / slotMillis))
                .toArray();
        int shift = traffic.irregular()
                ? 0
                : IntStream.iterate(0, by -> by + 1)
                        .filter(by -> Arrays.stream(slots).noneMatch(slot -> taken.get(slot + by)))
                        .findFirst()
                        .orElseThrow();
        double[] starts = new double[slots.length];
        for (int i = 0; i < slots.length; i++) {
            int slot = taken.nextClearBit(slots[i] + shift);
            taken.set(slot);
            starts[i] = slot * slotMillis;
        }
        return starts;
    }
}
