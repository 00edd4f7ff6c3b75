package io.github.pqtls.internal.gate;

import io.github.pqtls.Authentication;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.text.Text;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;

/** The gate's reading of a handshake that the engine then authenticated. */
record Negotiated(
        URI endpoint,
        InetSocketAddress address,
        TlsEngine engine,
        TlsVersion tlsVersion,
        NamedGroup group,
        String cipherSuite,
        String serverKey,
        Authentication authentication,
        boolean resumed,
        boolean helloRetryRequest,
        Duration duration,
        long bytesSent,
        long bytesReceived)
        implements Handshake {

    @Override
    public String toString() {
        return endpoint + " (" + Text.address(address) + "): " + tlsVersion + ", " + group
                + (postQuantum() ? " (post-quantum), " : " (classical), ") + cipherSuite
                + (authentication == Authentication.UNKNOWN
                        ? ""
                        : ", " + serverKey + (authentication == Authentication.POST_QUANTUM ? " (post-quantum)" : ""))
                + (resumed ? ", resumed" : "") + (helloRetryRequest ? ", HelloRetryRequest" : "") + ", on " + engine
                + " in " + Text.duration(duration.toNanos()) + ", " + bytesSent + " bytes sent, " + bytesReceived
                + " received";
    }
}
