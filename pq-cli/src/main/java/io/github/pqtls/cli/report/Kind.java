package io.github.pqtls.cli.report;

/** What became of some calls, the worst first. */
enum Kind {
    UNCOVERED("Not covered", "Another HTTP client sent these, so nothing is known of their TLS.", true),
    PLAINTEXT("Without TLS", "These went to http:// endpoints.", true),
    CLASSICAL("Classical", "A quantum computer could decrypt a recording of these.", true),
    STOPPED("Stopped by the guard", "These were about to leave through another HTTP client, and were not sent.", false),
    REFUSED("Refused connections", "The preference did not accept these, and no request was sent over them.", false),
    POST_QUANTUM("Post-quantum", "A post-quantum key exchange protected these.", false);

    final String label;
    final String meaning;
    final boolean offends;

    Kind(String label, String meaning, boolean offends) {
        this.label = label;
        this.meaning = meaning;
        this.offends = offends;
    }

    boolean sent() {
        return offends || this == POST_QUANTUM;
    }

    boolean negotiated() {
        return this == CLASSICAL || this == POST_QUANTUM;
    }
}
