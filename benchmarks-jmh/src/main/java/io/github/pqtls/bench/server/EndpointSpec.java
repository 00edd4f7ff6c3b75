package io.github.pqtls.bench.server;

import io.github.pqtls.testkit.KeyType;
import org.jspecify.annotations.Nullable;

/** How an endpoint behaves. Zero is none, or no limit. */
public final class EndpointSpec {
    /** The only group that it speaks, or null for the usual ones. */
    public @Nullable String onlyGroup;

    public boolean tickets = true;
    public int roundTripMillis;
    public int serviceMillis;
    public int idleMillis;
    public int silentDropMillis;
    public int maxRequests;

    /** Beyond this many requests at once, it answers with a ThrottlingException. */
    public int throttlesAbove;

    /** Beyond this many requests at once, the others wait. */
    public int servesAtOnce;

    /** The key type of the whole chain, or null for an RSA leaf under a P-256 CA. */
    public @Nullable KeyType chain;

    /** The IP address to listen on and to certify, or null for localhost. */
    public @Nullable String host;

    public int port;

    /** Whether to answer {@code GET /N} and {@code GET /bytes/N} with N bytes, instead of being KMS. */
    public boolean servesBytes;

    /** Whether to speak only HTTP/2, and give every request the same answer. No other option applies then. */
    public boolean http2;

    /** Whether to stand in for S3, with the one bucket {@code bytes}. No other option applies then. */
    public boolean objectStore;
}
