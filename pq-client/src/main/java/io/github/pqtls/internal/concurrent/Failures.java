package io.github.pqtls.internal.concurrent;

import java.io.IOException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Helpers for exceptions that cross threads and futures. */
public final class Failures {
    private Failures() {}

    /** For a task that has nobody to report to. Whatever it throws, the thread goes on to its other work. */
    public static void runLogged(Runnable task) {
        try {
            task.run();
        } catch (Throwable failure) {
            LoggerFactory.getLogger(Failures.class).warn("A background task failed.", failure);
        }
    }

    public static Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CompletionException && cause != null ? cause : failure;
    }

    /** The first exception of this type in the chain of causes. */
    public static <T extends Throwable> @Nullable T find(Throwable failure, Class<T> type) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < 16; depth++, cause = cause.getCause()) {
            if (type.isInstance(cause)) {
                return type.cast(cause);
            }
        }
        return null;
    }

    /** For exception types that have no constructor with a cause. */
    public static <T extends Throwable> T withCause(T failure, @Nullable Throwable cause) {
        failure.initCause(cause);
        return failure;
    }

    /** Throws an unchecked failure, and returns any other as an IOException for the caller to throw. */
    public static IOException asIo(Throwable failure) {
        if (failure instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof IOException io ? io : new IOException(failure);
    }
}
