package io.github.pqtls.internal.evidence;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.internal.address.Endpoint;
import org.jspecify.annotations.Nullable;

/** Where the libraries' evidence goes: to their own record, or to the agent's. Thread-safe. */
public interface Recorder {
    void service(Endpoint endpoint, String service);

    void preference(Endpoint endpoint, CipherPreference preference);

    void handshake(Endpoint endpoint, Handshake handshake);

    /** The handshake is null for plain HTTP. An endpoint's first offence waits for the evidence file, if there is one. */
    void request(Endpoint endpoint, @Nullable Handshake handshake);

    /** Returns whether it is the endpoint's first. The reason continues a sentence, as in "the server chose x25519". */
    boolean refusal(Endpoint endpoint, String reason);

    void uncovered(Escape escape, boolean stopped);

    Snapshot snapshot();
}
