package io.github.pqtls.jsse.internal;

import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.policy.RefusalException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Why an engine has closed, and who has been told. The JDK's engine throws once, and then says CLOSED. But a client's
 * reader and writer may be two threads, and the one that was not told would report a clean end. So each is told.
 */
public final class Failure {
    /** The records that tell the server. */
    public final ByteBuffer alert;

    private final SSLException cause;
    private @Nullable Thread lastTold;
    private boolean silenced;

    public Failure(SSLException cause) {
        this(cause, ByteBuffer.allocate(0));
    }

    public Failure(SSLException cause, ByteBuffer alert) {
        this.cause = cause;
        this.alert = alert;
    }

    public boolean isKnown() {
        return lastTold != null || silenced;
    }

    public boolean needsWrap() {
        return !isKnown() || alert.hasRemaining();
    }

    public boolean isNewsToThisThread() {
        return !silenced && !Thread.currentThread().equals(lastTold);
    }

    public void tellNoMore() {
        silenced = true;
    }

    /** Throwing one exception twice would fail wherever a client adds the second to the first as suppressed. */
    public SSLException tell() {
        boolean first = lastTold == null;
        lastTold = Thread.currentThread();
        String message = String.valueOf(cause.getMessage());
        if (first) {
            return cause;
        }
        if (cause instanceof RefusalException) {
            return new RefusalException(message);
        }
        return Failures.withCause(
                cause instanceof SSLHandshakeException ? new SSLHandshakeException(message) : new SSLException(message),
                cause.getCause());
    }
}
