package io.github.pqtls.agent.internal.upgrade;

import io.github.pqtls.internal.concurrent.Failures;
import java.util.Objects;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.TlsFatalAlertReceived;

/** Gives BouncyCastle's failures the types, the causes and the best-known words of the JDK's, which applications look for. */
final class Exceptions {
    private Exceptions() {}

    static SSLException of(Throwable failure, boolean inHandshake) {
        if (failure instanceof TlsFatalAlertReceived received) {
            short alert = received.getAlertDescription();
            String message = "Received fatal alert: " + AlertDescription.getName(alert);
            // In TLS 1.3 a server judges the client's certificate after the client's handshake has ended.
            return inHandshake
                            || (alert >= AlertDescription.handshake_failure && alert != AlertDescription.internal_error)
                    ? new SSLHandshakeException(message)
                    : new SSLException(message);
        }
        Throwable cause = failure instanceof TlsFatalAlert && failure.getCause() != null ? failure.getCause() : failure;
        String message = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        return Failures.withCause(inHandshake ? new SSLHandshakeException(message) : new SSLException(message), cause);
    }
}
