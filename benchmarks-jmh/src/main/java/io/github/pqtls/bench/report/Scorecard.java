package io.github.pqtls.bench.report;

import java.util.List;

/** How the project's own targets came out. They close the report, because they matter less to its users. */
record Scorecard(List<Result> results) {
    static final String TITLE = "The project's own targets";
    static final String INTRODUCTION = "The developers of pq-tls set these goals for themselves. A name with ÷ is a"
            + " ratio, in which 1 means that the two sides are equal. A verdict is \"within the error\" if the 95%"
            + " confidence interval also allows the opposite verdict.";

    String tally() {
        List<Target> targets = results.stream()
                .flatMap(result -> result.section().targets().stream())
                .toList();
        long close = targets.stream().filter(Target::close).count();
        return "This run met " + targets.stream().filter(Target::met).count() + " of " + targets.size() + " targets"
                + (close == 0 ? "." : ", and the error could turn " + close + " of the verdicts.");
    }

    /** One for each section that has targets. */
    List<Table> tables() {
        return results.stream()
                .map(Result::section)
                .filter(section -> !section.targets().isEmpty())
                .map(Scorecard::table)
                .toList();
    }

    private static Table table(Section section) {
        Table table = new Table(section.title(), "Target", "Goal", "Measured", "95% interval", "Verdict");
        for (Target target : section.targets()) {
            Estimate measured = target.measured();
            table.row(
                    target.name(),
                    target.goal(),
                    measured.value(),
                    measured.error() == 0 || Double.isNaN(measured.error())
                            ? null
                            : Numbers.format(measured.low()) + " to " + Numbers.format(measured.high()),
                    target.verdict());
        }
        return table;
    }
}
