package io.github.pqtls.cli.report;

import io.github.pqtls.internal.evidence.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the evidence shows, and of how much.
 *
 * @param finding the headline without its scope
 * @param scope that of the process which was watched least; null if there is none
 */
record Verdict(Value value, String finding, @Nullable Scope scope) {
    enum Value {
        POST_QUANTUM,
        ACCEPTED_EXCEPTIONS,
        NOT_POST_QUANTUM,
        UNKNOWN
    }

    /** An offender wins over a doubt, since nothing that is missing could undo it. */
    static Verdict on(Fleet fleet) {
        List<String> offences = Stream.of(Kind.CLASSICAL, Kind.PLAINTEXT, Kind.UNCOVERED)
                .filter(kind -> fleet.unaccepted(kind) > 0)
                .map(kind -> switch (kind) {
                    case CLASSICAL -> "were classical";
                    case PLAINTEXT -> "had no TLS";
                    default -> "were not covered";
                })
                .toList();
        List<String> doubts = doubts(fleet);
        String cannotTell = doubts.isEmpty() ? "" : Wording.list(doubts, "and") + ".";
        String accepted = fleet.accepted() == 0 ? "" : " Accepted as exceptions: " + exceptions(fleet) + ".";
        if (!offences.isEmpty()) {
            return new Verdict(
                    Value.NOT_POST_QUANTUM,
                    "Some calls " + Wording.list(offences, "or") + "." + (doubts.isEmpty() ? "" : " Also, ")
                            + cannotTell + accepted,
                    fleet.scope);
        }
        return doubts.isEmpty()
                ? new Verdict(
                        fleet.accepted() > 0 ? Value.ACCEPTED_EXCEPTIONS : Value.POST_QUANTUM, pass(fleet), fleet.scope)
                : new Verdict(Value.UNKNOWN, "Cannot tell: " + cannotTell + accepted, fleet.scope);
    }

    String headline() {
        return scope == null ? finding : scope.headline(finding);
    }

    int exitCode() {
        return switch (value) {
            case POST_QUANTUM, ACCEPTED_EXCEPTIONS -> 0;
            case NOT_POST_QUANTUM -> 1;
            case UNKNOWN -> 2;
        };
    }

    private static String pass(Fleet fleet) {
        if (fleet.total(Kind.POST_QUANTUM) == 0) {
            return "No watched call was post-quantum, but all are accepted as exceptions: " + exceptions(fleet) + ".";
        }
        return Objects.requireNonNull(fleet.scope).pass(fleet.total(Kind.METADATA) > 0)
                + (fleet.accepted() == 0 ? "." : ", apart from accepted exceptions: " + exceptions(fleet) + ".");
    }

    private static String exceptions(Fleet fleet) {
        return Wording.some(fleet.accepted(), "request", "requests") + " to "
                + Wording.some(fleet.acceptedEndpoints(), "endpoint", "endpoints");
    }

    private static List<String> doubts(Fleet fleet) {
        List<String> doubts = new ArrayList<>();
        if (!fleet.problems.isEmpty()) {
            long files =
                    fleet.problems.stream().map(Fleet.Problem::file).distinct().count();
            doubts.add(Wording.some(files, "file has", "files have") + " a problem");
        } else if (fleet.processes() == 0) {
            return List.of("no evidence file was found. Set pqtls.evidenceFile in each service");
        } else if (Stream.of(Kind.values())
                .noneMatch(kind -> (kind.offends || kind == Kind.POST_QUANTUM) && fleet.total(kind) > 0)) {
            doubts.add("the evidence holds no request that was sent"
                    + (fleet.total(Kind.METADATA) > 0 ? " beyond the host" : ""));
        }
        if (!fleet.terms.missing().isEmpty()) {
            doubts.add("no traffic was seen to " + Wording.list(fleet.terms.missing(), "or") + " (--expect)");
        }
        if (fleet.terms.wholeProcess && fleet.withoutAgent > 0) {
            doubts.add(Wording.some(fleet.withoutAgent, "process", "processes")
                    + " ran without the agent (--whole-process)");
        }
        return doubts;
    }
}
