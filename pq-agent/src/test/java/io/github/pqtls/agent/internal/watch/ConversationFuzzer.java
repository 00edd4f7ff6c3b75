package io.github.pqtls.agent.internal.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.pqtls.internal.policy.RefusalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The Jazzer target for the agent's parsers. {@code .ci/fuzz} runs it. */
public final class ConversationFuzzer {
    private static final String TURN = "||";

    private ConversationFuzzer() {}

    /** Writes valid conversations into a folder, for the fuzzer to start from. */
    public static void main(String[] arguments) throws IOException {
        Path corpus = Files.createDirectories(Path.of(arguments[0]));
        int number = 0;
        for (List<String> prelude : Flights.PRELUDES.keySet()) {
            for (String answer : List.of(Flights.serverHello(Flights.HYBRID), Flights.tls12(false))) {
                List<String> steps = new ArrayList<>(prelude);
                steps.addAll(List.of(
                        ">" + Flights.clientHello("kms.test", Flights.HYBRID), "<" + answer, ">" + Flights.FINISHED));
                Files.writeString(corpus.resolve("conversation" + number++), String.join(TURN, steps), ISO_8859_1);
            }
        }
    }

    /** Any exception but a refusal is a finding, since in a service it would make the verdict "cannot tell". */
    public static void fuzzerTestOneInput(byte[] input) {
        List<String> steps = new ArrayList<>();
        StringBuilder fromServer = new StringBuilder();
        for (String step : new String(input, ISO_8859_1).split("\\|\\|", -1)) {
            if (!step.isEmpty()) {
                steps.add(step);
                fromServer.append(step.charAt(0) == '>' ? "" : step.substring(1));
            }
        }
        Script script = new Script("refuse", "");
        script.pieceSize = () -> 1 + input.length % 97;
        try {
            script.play(steps).settle();
        } catch (RefusalException refused) {
            // One of the right outcomes.
        }
        for (String row : script.rows()) {
            if (row.startsWith("CLASSICAL") || row.startsWith("UNCOVERED")) {
                throw new AssertionError("Under refuse, data travelled as " + row);
            }
            if (row.startsWith("POST_QUANTUM") && fromServer.length() < 1120) {
                throw new AssertionError("The server sent too little for the key share of " + row);
            }
        }
    }
}
