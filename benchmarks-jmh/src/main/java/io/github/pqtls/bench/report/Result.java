package io.github.pqtls.bench.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A section with the circumstances of its run, as it is kept in {@code SUITE.json}. */
public record Result(
        String suite, String mode, String finished, long seconds, Map<String, String> environment, Section section) {
    public static final String OWN_ENDPOINT = "endpoint";

    private static final Gson GSON = new GsonBuilder()
            .setPrettyPrinting()
            .disableHtmlEscaping()
            .serializeSpecialFloatingPointValues()
            .create();

    boolean smoke() {
        return mode.equals("smoke");
    }

    boolean ownEndpoint() {
        return suite.equals(OWN_ENDPOINT);
    }

    public void write(Path folder) throws IOException {
        Files.writeString(folder.resolve(suite + ".json"), GSON.toJson(this));
    }

    public static Result read(Path file) {
        try {
            Result result = GSON.fromJson(Files.readString(file), Result.class);
            // Gson leaves what is missing null, and rendering finds it.
            Html.render(new Report(List.of(result)));
            return result;
        } catch (IOException | RuntimeException e) {
            throw new IllegalArgumentException(
                    file + " is not a result of this version. Run that suite again, or remove the file.", e);
        }
    }
}
