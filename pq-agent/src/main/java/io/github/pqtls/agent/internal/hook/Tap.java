package io.github.pqtls.agent.internal.hook;

import io.github.pqtls.agent.internal.watch.Conversation;
import io.github.pqtls.internal.policy.RefusalException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Hands one connection's bytes to its conversation, from any thread, and lets none pass after a refusal. */
final class Tap {
    /** Bytes are copied in parts of this size, and only while the conversation wants them. */
    private static final int PART = 4096;

    /** A cold JVM can take many seconds to answer a greeting. */
    private static final long LONGEST_SILENCE = Duration.ofSeconds(30).toNanos();

    /** The bytes of one read or write. */
    interface Bytes {
        ByteBuffer part(long offset, int mostBytes);
    }

    private enum State {
        UNDECIDED,
        /** The connection has been recorded. Its client's writes are still glanced at, in case TLS starts or ends. */
        DECIDED,
        /** After a fault, or when the socket is broken. */
        ABANDONED,
        REFUSED
    }

    /** Not a monitor, because an offence waits for the disk, which would pin a virtual thread. */
    private final ReentrantLock lock = new ReentrantLock();

    private final long openedAt = System.nanoTime();
    private final Conversation conversation;
    private volatile State state = State.UNDECIDED;
    private volatile String refusal = "";

    // A socket takes one write at a time, which orders the uses of these two.

    /** Bytes that the conversation has seen and the socket has not yet taken. The caller will offer them again. */
    private long ahead;

    private boolean writing;

    Tap(Conversation conversation) {
        this.conversation = conversation;
    }

    boolean wantsReads() {
        return state == State.UNDECIDED || state == State.REFUSED;
    }

    /** Each caller gets its own, since clients add one failure to another as suppressed. */
    @Nullable
    RefusalException refusal() {
        return state == State.REFUSED ? new RefusalException(refusal) : null;
    }

    /** Before the bytes are sent. {@link #wrote} follows, unless the socket fails. */
    void writing(Bytes bytes, long length, Watch watch) throws RefusalException {
        follow(watch, () -> {
            if (writing && conversation.isDecided()) {
                // The last write broke the socket. What its client still offers would be read out of step.
                state = State.ABANDONED;
                return;
            }
            writing = true;
            long at = ahead;
            ahead = Math.max(ahead, length);
            while (at < length) {
                at += conversation.skipSent(length - at, at == 0);
                if (at < length) {
                    int size = conversation.isDecided() ? Conversation.GLANCE : PART;
                    ByteBuffer part = bytes.part(at, (int) Math.min(length - at, size));
                    at += part.remaining();
                    conversation.sent(part);
                }
            }
        });
    }

    void wrote(long count) {
        writing = false;
        ahead = Math.max(0, ahead - Math.max(0, count));
    }

    /** Before the client gets the bytes. */
    void read(Bytes bytes, long length, Watch watch) throws RefusalException {
        follow(watch, () -> {
            for (long at = 0; at < length && !conversation.isDecided(); ) {
                ByteBuffer part = bytes.part(at, (int) Math.min(length - at, PART));
                at += part.remaining();
                conversation.received(part);
            }
        });
    }

    void sendingFile(Watch watch) throws RefusalException {
        follow(watch, conversation::sentUnseen);
    }

    /** A client that only listens says nothing from which to tell that there will be no TLS, so that takes an end or a long time. */
    void settle(Watch watch, boolean ended) {
        if (state != State.UNDECIDED || (!ended && System.nanoTime() - openedAt < LONGEST_SILENCE)) {
            return;
        }
        try {
            follow(watch, () -> {
                if (ended || conversation.isUnanswered()) {
                    conversation.settle();
                }
            });
        } catch (RefusalException afterAFault) {
            // The next read or write gets it.
        }
    }

    private interface Step {
        void run() throws RefusalException;
    }

    private void follow(Watch watch, Step step) throws RefusalException {
        lock.lock();
        try {
            RefusalException earlier = refusal();
            if (earlier != null) {
                throw earlier;
            }
            if (state != State.ABANDONED) {
                advance(watch, step);
            }
        } finally {
            lock.unlock();
        }
    }

    private void advance(Watch watch, Step step) throws RefusalException {
        try {
            step.run();
            if (state != State.ABANDONED) {
                state = conversation.isDecided() ? State.DECIDED : State.UNDECIDED;
            }
        } catch (Throwable failure) {
            try {
                watch.failed(failure);
                state = State.ABANDONED;
            } catch (RefusalException refused) {
                refusal = refused.getMessage();
                state = State.REFUSED;
                throw refused;
            }
        }
    }
}
