package io.github.pqtls.internal.evidence;

import java.util.List;
import java.util.stream.Stream;

/** How much of a process was watched, the least first. A verdict is about that part alone, so it is never shown without it. */
public enum Scope {
    /** The SDK has not loaded the guard. */
    OWN_CLIENTS("TLS connections made through pq-tls", beyondTheSdk("SDK calls through other HTTP clients")),
    SDK_AND_OWN_CLIENTS("calls of the AWS SDK for Java 2, and TLS connections made through pq-tls", beyondTheSdk()),
    /** The process ran with the agent, which had a fault or could not place a hook. */
    PART_OF_PROCESS("the outbound TCP connections that the agent could see", beyondTheAgent("those that it could not")),
    WHOLE_PROCESS("every outbound TCP connection of the JVM", beyondTheAgent());

    private final String watched;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> notWatched;

    Scope(String watched, List<String> notWatched) {
        this.watched = watched;
        this.notWatched = notWatched;
    }

    /** It is sound if the guard was loaded, or the agent has no doubt. */
    public static Scope of(boolean agent, boolean sound) {
        if (agent) {
            return sound ? WHOLE_PROCESS : PART_OF_PROCESS;
        }
        return sound ? SDK_AND_OWN_CLIENTS : OWN_CLIENTS;
    }

    /** The finding of a pass, without its full stop. */
    public String pass(boolean metadataWasAsked) {
        return (this == WHOLE_PROCESS ? "Every call was post-quantum" : "The watched calls were post-quantum")
                + (metadataWasAsked ? " or went to the cloud's metadata service" : "");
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

    private static List<String> beyondTheAgent(String... more) {
        return Stream.concat(
                        Stream.of(more),
                        Stream.of(
                                "UDP",
                                "inbound connections",
                                "child processes",
                                "connections of unknown native code that are brief or not on Linux"))
                .toList();
    }

    private static List<String> beyondTheSdk(String... more) {
        return Stream.concat(
                        Stream.of(more),
                        Stream.of(
                                "other libraries (such as SDK 1, database drivers and other HTTP clients)",
                                "a relocated SDK",
                                "an SDK in another class loader",
                                "plain HTTP outside the SDK",
                                "the SDK's look-ups of instance metadata and container credentials"))
                .toList();
    }
}
