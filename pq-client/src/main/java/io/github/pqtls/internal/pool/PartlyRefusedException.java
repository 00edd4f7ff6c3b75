package io.github.pqtls.internal.pool;

import java.io.IOException;

/** Some of an endpoint's addresses were refused, and another failed in a way that a retry may mend. */
public final class PartlyRefusedException extends IOException {
    private static final long serialVersionUID = 1L;

    public PartlyRefusedException(String message, IOException fault) {
        super(message, fault);
    }
}
