package io.github.pqtls.testkit.internal.net;

/** How the network between client and server behaves. Zero switches an option off. */
public record PathOptions(
        long roundTripNanos, int pieceSize, long silentDropNanos, long resetNanos, int maxClientHelloSize) {
    public boolean hasMiddlebox() {
        return silentDropNanos > 0 || resetNanos > 0 || maxClientHelloSize > 0;
    }

    public boolean isSlow() {
        return roundTripNanos > 0 || pieceSize > 0;
    }
}
