package io.github.pqtls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Evidence files in a folder, and the report on them. */
abstract class ReportFixture {
    /** Written by 0.1.0 and by 0.2.0, in format 1. Every later release must read them, so they never change. */
    static final Path FORMAT_1 = Path.of("src/test/resources/evidence-format-1.json");

    static final Path FORMAT_1_WITH_KEYS = Path.of("src/test/resources/evidence-format-1-with-keys.json");

    @TempDir
    Path folder;

    static JsonObject stored() throws IOException {
        return JsonParser.parseString(Files.readString(FORMAT_1)).getAsJsonObject();
    }

    /** The stored run's post-quantum endpoint alone. */
    static JsonObject clean(String run) throws IOException {
        JsonObject evidence = stored();
        evidence.addProperty("run", run);
        evidence.getAsJsonArray("uncovered").asList().clear();
        evidence.getAsJsonArray("endpoints").asList().subList(1, 4).clear();
        return evidence;
    }

    static JsonObject first(JsonObject parent, String list) {
        return parent.getAsJsonArray(list).get(0).getAsJsonObject();
    }

    Path write(String name, Object content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), content.toString());
    }

    JsonObject report(int exit, String... flags) {
        Run run = run("--json", flags);
        assertThat(run.exit()).as(run.err()).isEqualTo(exit);
        JsonObject json = JsonParser.parseString(run.out()).getAsJsonObject();
        assertThat(json.get("exitCode").getAsInt()).isEqualTo(exit);
        return json;
    }

    static long total(JsonObject report, String kind) {
        return report.getAsJsonObject("totals").get(kind).getAsLong();
    }

    /** The form is a flag, or empty for text. */
    Run run(String form, String... flags) {
        return Run.of(Stream.concat(Stream.of("report", form, folder.toString()), Stream.of(flags))
                .filter(argument -> !argument.isEmpty())
                .toArray(String[]::new));
    }
}
