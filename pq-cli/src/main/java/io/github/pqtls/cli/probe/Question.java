package io.github.pqtls.cli.probe;

import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.CipherPreference;

/** What a run asks of each endpoint: whether a client with this preference is served, over TCP or over QUIC. */
record Question(CipherPreference preference, boolean quic) {
    boolean isDefault() {
        return !quic && hasDefaultPreference();
    }

    boolean hasDefaultPreference() {
        return preference.equals(CipherPreference.requirePostQuantum());
    }

    boolean requiresMlDsa() {
        return !preference.certificates().contains(CertificateAlgorithm.CLASSICAL);
    }

    /** The client whose view the verdict takes, as it is called after "the". */
    String client() {
        return quic ? "QUIC client" : isDefault() ? "default client" : "client";
    }
}
