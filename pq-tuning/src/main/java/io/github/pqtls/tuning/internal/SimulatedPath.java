package io.github.pqtls.tuning.internal;

/**
 * A server and the way to it. An absent limit is {@code Long.MAX_VALUE} or {@code Integer.MAX_VALUE}.
 *
 * @param up whether the server accepts connections and answers
 */
public record SimulatedPath(long handshake, long serverIdle, long natIdle, int maxRequests, boolean up) {}
