package io.github.pqtls.internal.pool;

/** What the pool needs of a connection. No method blocks. */
public interface Poolable {
    boolean isOpen();

    /** Like {@link #isOpen}, but may look at the socket. Asked just before the connection is lent. */
    default boolean checkOpen() {
        return isOpen();
    }

    boolean resumed();

    /** Runs the action once the connection has closed, from either side, even if that has happened already. */
    void onClose(Runnable action);

    void close(CloseReason reason);
}
