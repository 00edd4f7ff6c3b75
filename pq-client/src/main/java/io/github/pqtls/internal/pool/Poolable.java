package io.github.pqtls.internal.pool;

/** What the pool needs of a connection. No method blocks. */
public interface Poolable {
    boolean isOpen();

    boolean resumed();

    /** Runs the action once the connection has closed, from either side, even if that has happened already. */
    void onClose(Runnable action);

    void close();
}
