package io.github.pqtls.cli.report;

import java.time.LocalDate;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the user accepts and what they demand, and how far the traffic has met it. */
final class Terms {
    final boolean wholeProcess;
    private final List<AcceptFile.Line> exceptions;
    private final LocalDate today;
    private final BitSet matchedLines = new BitSet();
    private final Set<EndpointPattern> missing;

    Terms(List<AcceptFile.Line> exceptions, LocalDate today, List<EndpointPattern> expected, boolean wholeProcess) {
        this.exceptions = exceptions;
        this.today = today;
        this.missing = new LinkedHashSet<>(expected);
        this.wholeProcess = wholeProcess;
    }

    /** Notes traffic to an endpoint. For an offender, it returns the first current line that accepts it. */
    AcceptFile.@Nullable Line traffic(String endpoint, boolean offends) {
        if (missing.isEmpty() && (!offends || exceptions.isEmpty())) {
            return null;
        }
        EndpointPattern.Address address = EndpointPattern.Address.of(endpoint);
        missing.removeIf(pattern -> pattern.matches(address));
        AcceptFile.Line accepting = null;
        for (AcceptFile.Line line : offends ? exceptions : List.<AcceptFile.Line>of()) {
            if (current(line) && line.pattern().matches(address)) {
                matchedLines.set(line.number());
                accepting = accepting == null ? line : accepting;
            }
        }
        return accepting;
    }

    List<AcceptFile.Line> expired() {
        return exceptions.stream().filter(line -> !current(line)).toList();
    }

    /** The current lines that match no offender. */
    List<AcceptFile.Line> unmatched() {
        return exceptions.stream()
                .filter(line -> current(line) && !matchedLines.get(line.number()))
                .toList();
    }

    /** The expected endpoints that had no traffic. */
    List<String> missing() {
        return missing.stream().map(EndpointPattern::text).toList();
    }

    private boolean current(AcceptFile.Line line) {
        return !today.isAfter(line.lastDay());
    }
}
