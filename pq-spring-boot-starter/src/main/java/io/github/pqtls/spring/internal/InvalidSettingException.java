package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.concurrent.Failures;
import java.util.function.Supplier;

/** A fault in the {@code pqtls.*} settings. Its message has the remedy. */
final class InvalidSettingException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    InvalidSettingException(String message) {
        super(message);
    }

    /** Gives the client's own errors this type, for the failure analyzer. */
    static <T> T from(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (InvalidSettingException e) {
            throw e;
        } catch (IllegalArgumentException e) {
            throw Failures.withCause(new InvalidSettingException(String.valueOf(e.getMessage())), e);
        }
    }
}
