package io.github.pqtls.bench.server;

/** One KMS endpoint, and its own account of what it saw. */
public interface Endpoint extends AutoCloseable {
    Address address();

    /** The counts since it was opened. Any thread may ask. */
    Counts counts();

    @Override
    void close();
}
