package io.github.pqtls.internal.config;

/** In nanoseconds. Zero, for reading and writing, is no limit. */
public record Timeouts(long connect, long handshake, long read, long write) {}
