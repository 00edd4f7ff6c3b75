package io.github.pqtls.agent.hook;

import io.github.pqtls.agent.watch.Conversation;
import io.github.pqtls.internal.policy.RefusalException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Hands one connection's bytes to its conversation, from any thread, and lets none pass after a refusal. */
final class Tap {
    /** Bytes are copied in parts of this size, and only while the conversation wants them. */
    private static final int PART = 4096;

    private static final int START_OF_WRITE = 6;

    /** A cold JVM can take many seconds to answer a greeting. */
    private static final long LONGEST_SILENCE = Duration.ofSeconds(30).toNanos();

    /** The bytes of one read or write. */
    interface Bytes {
        ByteBuffer part(long offset, int mostBytes);
    }

    private enum State {
        FOLLOWING,
        PLAIN,
        OVER,
        REFUSED
    }

    /** Not a monitor, because an offence waits for the disk, which would pin a virtual thread. */
    private final ReentrantLock lock = new ReentrantLock();

    private final long openedAt = System.nanoTime();
    private @Nullable Conversation conversation;
    private volatile State state = State.FOLLOWING;
    private volatile String refusal = "";

    /** Bytes that the conversation has seen and the socket has not yet taken. The caller will offer them again. */
    private long ahead;

    Tap(Conversation conversation) {
        this.conversation = conversation;
    }

    boolean wantsWrites() {
        return state != State.OVER;
    }

    boolean wantsReads() {
        return state == State.FOLLOWING || state == State.REFUSED;
    }

    /** Each caller gets its own, since clients add one failure to another as suppressed. */
    @Nullable
    RefusalException refusal() {
        return state == State.REFUSED ? new RefusalException(refusal) : null;
    }

    /** Before the bytes are sent. {@link #wrote} must follow. */
    void writing(Bytes bytes, long length, Watch watch) throws RefusalException {
        follow(watch, open -> {
            long at = ahead;
            ahead = Math.max(ahead, length);
            if (open.isPlain() && at == 0 && length > 0) {
                ByteBuffer start = bytes.part(0, (int) Math.min(length, START_OF_WRITE));
                at = start.remaining();
                open.sent(start);
            }
            while (at < length && !open.isOver() && !open.isPlain()) {
                ByteBuffer part = bytes.part(at, (int) Math.min(length - at, PART));
                at += part.remaining();
                open.sent(part);
            }
        });
    }

    void wrote(long count) {
        lock.lock();
        try {
            ahead = Math.max(0, ahead - Math.max(0, count));
        } finally {
            lock.unlock();
        }
    }

    /** Before the client gets the bytes. */
    void read(Bytes bytes, long length, Watch watch) throws RefusalException {
        follow(watch, open -> {
            for (long at = 0; at < length && !open.isOver() && !open.isPlain(); ) {
                ByteBuffer part = bytes.part(at, (int) Math.min(length - at, PART));
                at += part.remaining();
                open.received(part);
            }
        });
    }

    void sendingFile(Watch watch) throws RefusalException {
        follow(watch, Conversation::sentUnseen);
    }

    /** For when it closes, or the JVM exits. */
    void settle(Watch watch) {
        settle(watch, Conversation::settle);
    }

    /** A client that only listens says nothing from which to tell that there will be no TLS. */
    void settleIfSilent(Watch watch) {
        if (state == State.FOLLOWING && System.nanoTime() - openedAt > LONGEST_SILENCE) {
            settle(watch, open -> {
                if (open.isUnanswered()) {
                    open.settle();
                }
            });
        }
    }

    private interface Step {
        void run(Conversation open) throws RefusalException;
    }

    private void settle(Watch watch, Step step) {
        try {
            if (state == State.FOLLOWING) {
                follow(watch, step);
            }
        } catch (RefusalException afterAFault) {
            // The next read or write gets it.
        }
    }

    private void follow(Watch watch, Step step) throws RefusalException {
        lock.lock();
        try {
            RefusalException earlier = refusal();
            if (earlier != null) {
                throw earlier;
            }
            if (conversation != null) {
                advance(conversation, watch, step);
            }
        } finally {
            lock.unlock();
        }
    }

    private void advance(Conversation open, Watch watch, Step step) throws RefusalException {
        try {
            step.run(open);
            if (open.isOver()) {
                end(State.OVER);
            } else {
                state = open.isPlain() ? State.PLAIN : State.FOLLOWING;
            }
        } catch (Throwable failure) {
            try {
                watch.failed(failure);
                end(State.OVER);
            } catch (RefusalException refused) {
                refusal = refused.getMessage();
                end(State.REFUSED);
                throw refused;
            }
        }
    }

    private void end(State last) {
        conversation = null;
        state = last;
    }
}
