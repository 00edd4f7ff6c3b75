package io.github.pqtls.testkit.internal.log;

/** The testkit's one logger. Users configure it by the name of the class that they know. */
public final class EndpointLog {
    public static final System.Logger LOG = System.getLogger("io.github.pqtls.testkit.TestEndpoint");

    private EndpointLog() {}
}
