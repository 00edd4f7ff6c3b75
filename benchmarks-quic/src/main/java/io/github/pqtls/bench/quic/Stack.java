package io.github.pqtls.bench.quic;

import io.github.pqtls.NamedGroup;

/** What is compared. */
enum Stack {
    QUIC_CLASSICAL(true, NamedGroup.X25519),
    QUIC_HYBRID(true, NamedGroup.X25519_MLKEM768),
    TCP_CLASSICAL(false, NamedGroup.X25519),
    TCP_HYBRID(false, NamedGroup.X25519_MLKEM768);

    /** A ratio to report. */
    record Pair(String title, Stack ours, Stack theirs) {}

    static final Pair HYBRID_ON_QUIC = new Pair("Hybrid ÷ classical, QUIC", QUIC_HYBRID, QUIC_CLASSICAL);
    static final Pair HYBRID_ON_TCP = new Pair("Hybrid ÷ classical, TCP", TCP_HYBRID, TCP_CLASSICAL);
    static final Pair QUIC_TO_TCP = new Pair("QUIC ÷ TCP, hybrid", QUIC_HYBRID, TCP_HYBRID);

    final boolean quic;
    final NamedGroup group;

    Stack(boolean quic, NamedGroup group) {
        this.quic = quic;
        this.group = group;
    }

    static Pair[] pairs() {
        return new Pair[] {HYBRID_ON_QUIC, HYBRID_ON_TCP, QUIC_TO_TCP};
    }

    String transport() {
        return quic ? "QUIC" : "TCP";
    }
}
