package io.github.pqtls.cli.probe;

import java.util.Comparator;
import java.util.List;

/** The answer for an address or an endpoint. Where addresses differ, the first in this order speaks for them. */
enum Verdict {
    LARGE_HELLO_DROPPED("the path drops large ClientHellos", 1),
    MIXED_FLEET("mixed fleet", 1),
    NO_TLS_1_3("no TLS 1.3", 1),
    CLASSICAL_ONLY("classical only", 1),
    REFUSED("refused by the preference", 1),
    CERTIFICATE_PROBLEM("certificate problem", 2),
    UNREACHABLE("unreachable", 2),
    ACCEPTED_CLASSICAL("accepted, but classical", 0),
    POST_QUANTUM("post-quantum", 0);

    final String label;
    final int exitCode;

    Verdict(String label, int exitCode) {
        this.label = label;
        this.exitCode = exitCode;
    }

    /** "Not post-quantum" wins over "could not tell": running again will not change it. */
    static int exitCode(List<EndpointReport> reports) {
        return reports.stream()
                .map(report -> report.finding().verdict())
                .min(Comparator.naturalOrder())
                .orElse(UNREACHABLE)
                .exitCode;
    }
}
