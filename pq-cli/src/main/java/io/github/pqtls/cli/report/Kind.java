package io.github.pqtls.cli.report;

/** What became of some calls, the worst first. */
enum Kind {
    UNCOVERED("Not covered", "pq-tls could not read these, so nothing is known of their TLS.", true),
    PLAINTEXT("Without TLS", "Anyone on the path could read these.", true),
    CLASSICAL("Classical", "A quantum computer could decrypt a recording of these.", true),
    STOPPED("Stopped by the guard", "These were about to leave through another HTTP client, and were not sent.", false),
    REFUSED("Refused connections", "The preference did not accept these, and no request was sent over them.", false),
    METADATA("Metadata service", "Plain HTTP to the cloud's metadata service, at its link-local address.", false),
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
        return this != STOPPED && this != REFUSED;
    }

    boolean negotiated() {
        return this == CLASSICAL || this == POST_QUANTUM;
    }
}
