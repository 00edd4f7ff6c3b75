package io.github.pqtls.internal.gate;

import javax.net.ssl.SSLHandshakeException;

/** One dial ended in a refusal. Users see a PqPolicyException, and only once the other dials have failed too. */
public final class RefusedException extends SSLHandshakeException {
    private static final long serialVersionUID = 1L;

    private final Verdict.Kind kind;

    public RefusedException(Verdict.Refused refusal) {
        super(refusal.whatTheServerDid());
        this.kind = refusal.kind();
    }

    public Verdict.Kind kind() {
        return kind;
    }
}
