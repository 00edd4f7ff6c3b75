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
    static final String ERRORS =
            "Each ± and each interval is at 95% confidence. It covers the noise within a run, not the differences between runs or machines.";

    public void write(Path folder) throws IOException {
        Files.writeString(folder.resolve("report.md"), Markdown.render(this));
        Files.writeString(folder.resolve("report.html"), Html.render(this));
    }

    /** The opening sentences. */
    public List<String> answer() {
        List<String> sentences = new ArrayList<>();
        if (results.stream().anyMatch(result -> result.mode().equals("smoke"))) {
            sentences.add("This report holds a smoke run, whose figures mean nothing.");
        }
        results.forEach(result -> sentences.addAll(result.section().answers()));
        List<Target> targets = results.stream()
                .flatMap(result -> result.section().targets().stream())
                .toList();
        if (!targets.isEmpty()) {
            long close = targets.stream().filter(Target::close).count();
            sentences.add(targets.stream().filter(Target::met).count() + " of " + targets.size() + " targets were met"
                    + (close == 0 ? "." : "; the error could turn " + close + " of the verdicts."));
        }
        return sentences;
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
        return "Suite " + result.suite() + ", " + result.mode() + " mode, " + result.seconds() + " s, finished "
                + result.finished() + ".";
    }
}
