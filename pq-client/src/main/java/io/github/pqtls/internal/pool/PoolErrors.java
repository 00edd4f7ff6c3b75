package io.github.pqtls.internal.pool;

import io.github.pqtls.internal.text.Text;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkClientException;

/** Words a pool's failures. The SDK retries an IOException, so only what a retry may mend is one. */
record PoolErrors(String endpoint, PoolSettings settings) {
    IOException timeout(Pool.State state, @Nullable Throwable lastFailure) {
        String advice;
        if (lastFailure != null) {
            advice = "The last attempt to connect failed: " + lastFailure.getMessage();
        } else if (state.leased() >= state.limit()) {
            advice = "Raise maxConcurrency or the timeout, and close every streamed response.";
        } else {
            advice = "Connections are slow to open: raise the timeout, or warm the pool up.";
        }
        return new IOException("No connection to " + endpoint + " within the connectionAcquisitionTimeout of "
                + Text.duration(settings.acquisitionTimeout()) + " (maxConcurrency " + state.limit() + ", leased "
                + state.leased() + ", idle " + state.idle() + ", opening " + state.opening() + ", waiting "
                + state.pending() + "). " + advice);
    }

    SdkClientException queueFull() {
        return SdkClientException.create("The limit of " + settings.maxPending() + " requests waiting for " + endpoint
                + " is reached. Start fewer calls at once, or raise maxConcurrency.");
    }

    IOException hungUp() {
        return new IOException(endpoint + " closed the connection straight after the handshake. A server does that "
                + "when it is overloaded, or wants a client certificate.");
    }

    IOException checkpoint() {
        return new IOException("A snapshot of this process was taken during a call to " + endpoint
                + ", so its connection was closed. Let calls end before a checkpoint.");
    }

    IOException closed() {
        return new IOException("The HTTP client was closed during a call to " + endpoint + ".");
    }
}
