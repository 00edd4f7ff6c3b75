package io.github.pqtls.internal.evidence;

import java.util.List;
import java.util.stream.Stream;

/** How much of a process was watched, the least first. A verdict is about that part alone, so it is never shown without it. */
public enum Scope {
    /** The SDK has not loaded the guard. */
    OWN_CLIENTS("TLS connections made through pq-tls", beyondTheSdk("SDK calls through other HTTP clients")),
    SDK_AND_OWN_CLIENTS("calls of the AWS SDK for Java 2, and TLS connections made through pq-tls", beyondTheSdk()),
    /** The process ran with the agent. */
    WHOLE_PROCESS("every outbound TCP connection", List.of("UDP", "inbound connections", "child processes"));

    private final String watched;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> notWatched;

    Scope(String watched, List<String> notWatched) {
        this.watched = watched;
        this.notWatched = notWatched;
    }

    public static Scope of(boolean wholeProcess, boolean otherClientsWatched) {
        if (wholeProcess) {
            return WHOLE_PROCESS;
        }
        return otherClientsWatched ? SDK_AND_OWN_CLIENTS : OWN_CLIENTS;
    }

    public String watched() {
        return watched;
    }

    public List<String> notWatched() {
        return notWatched;
    }

    /** The two sentences that follow a verdict. */
    public List<String> sentences() {
        int last = notWatched.size() - 1;
        return List.of(
                "Watched: " + watched + ".",
                "Not watched: " + String.join(", ", notWatched.subList(0, last)) + ", and " + notWatched.get(last)
                        + ".");
    }

    /** The finding, which is a sentence, with this scope. */
    public String headline(String finding) {
        return finding + " " + String.join(" ", sentences());
    }

    private static List<String> beyondTheSdk(String... more) {
        return Stream.concat(
                        Stream.of(more),
                        Stream.of(
                                "other libraries (such as SDK 1, database drivers and other HTTP clients)",
                                "a relocated SDK",
                                "an SDK in another class loader",
                                "plain HTTP outside the SDK",
                                "the SDK's look-ups of instance and container credentials"))
                .toList();
    }
}
