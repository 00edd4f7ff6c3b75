package io.github.pqtls.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The results of one run, or of several. */
public record Report(List<Result> results) {
    static final String TITLE = "What post-quantum TLS costs";
    static final String FINDINGS = "Other findings";

    public void write(Path folder) throws IOException {
        Files.writeString(folder.resolve("report.md"), Markdown.render(this));
        Files.writeString(folder.resolve("report.html"), Html.render(this));
    }

    /** The opening and the tally of targets, for a console. */
    public List<String> summary() {
        Opening opening = new Opening(results);
        List<String> lines = new ArrayList<>(opening.cautions());
        for (Opening.Question question : opening.questions()) {
            lines.add(question.heading());
            question.sentences().forEach(sentence -> lines.add("  " + Wording.plain(sentence)));
        }
        lines.addAll(opening.findings());
        Scorecard scorecard = new Scorecard(results);
        if (!scorecard.tables().isEmpty()) {
            lines.add(scorecard.tally());
        }
        return lines;
    }

    /** Names the suites beside a fact only where merged runs disagree on it. */
    Table circumstances() {
        Map<String, Map<String, List<String>>> facts = new LinkedHashMap<>();
        for (Result result : results) {
            result.environment()
                    .forEach((name, value) -> facts.computeIfAbsent(name, unused -> new LinkedHashMap<>())
                            .computeIfAbsent(value, unused -> new ArrayList<>())
                            .add(result.suite()));
        }
        Table table = new Table("Hardware and versions", "What", "Value");
        facts.forEach((name, values) -> values.forEach((value, suites) ->
                table.row(values.size() == 1 ? name : name + " (" + String.join(", ", suites) + ")", value)));
        return table;
    }

    static String provenance(Result result) {
        return "These figures come from a " + result.mode() + " run of the suite \"" + result.suite()
                + "\", which took " + result.seconds() + " s and finished at " + result.finished() + ".";
    }
}
