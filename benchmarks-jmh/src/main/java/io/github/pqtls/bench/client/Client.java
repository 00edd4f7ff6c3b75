package io.github.pqtls.bench.client;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import org.jspecify.annotations.Nullable;

/** The HTTP clients that are compared. */
public enum Client {
    PQ_CRT("pq-tls CRT", TlsEngine.CRT),
    PQ_BORINGSSL("pq-tls BoringSSL", TlsEngine.BORINGSSL),
    PQ_BOUNCY_CASTLE("pq-tls BouncyCastle", TlsEngine.BOUNCY_CASTLE),
    PQ_JDK("pq-tls JDK", TlsEngine.JDK),
    PQ_AUTOMATIC("pq-tls automatic", null),
    STOCK_CRT("stock CRT", null),
    APACHE5("stock Apache 5", null),
    NETTY("stock Netty", null),
    NETTY_BORINGSSL("stock Netty BoringSSL", null);

    private final String label;
    public final @Nullable TlsEngine engine;

    Client(String label, @Nullable TlsEngine engine) {
        this.label = label;
        this.engine = engine;
    }

    public boolean ours() {
        return engine != null || this == PQ_AUTOMATIC;
    }

    public boolean onCrt() {
        return this == PQ_CRT || this == STOCK_CRT;
    }

    /** The classical group that it negotiates with no HelloRetryRequest. */
    public NamedGroup classicalGroup() {
        return onCrt() ? NamedGroup.SECP256R1 : NamedGroup.X25519;
    }

    @Override
    public String toString() {
        return label;
    }
}
