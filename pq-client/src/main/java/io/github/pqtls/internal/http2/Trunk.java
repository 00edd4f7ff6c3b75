package io.github.pqtls.internal.http2;

import io.github.pqtls.internal.concurrent.Alarm;
import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.concurrent.Strand;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Link;
import io.github.pqtls.internal.net.Tcp;
import io.github.pqtls.internal.pool.CloseReason;
import io.github.pqtls.internal.restore.Restores;
import io.github.pqtls.internal.text.Text;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/2 connection, which its {@link Lane}s share. Once it is retired it takes no new request, and closes with its last
 * lane. The codec and the link belong to the strand.
 */
public final class Trunk implements Wire.Shared {
    /** After this much silence it sends a ping, and after as much again it gives up. The SDK's own client allows the same. */
    static final long PING_AFTER = TimeUnit.SECONDS.toNanos(5);

    /** Beyond one chunk for each lane, what waits for the socket can only be answers to a flood of the server's frames. */
    private static final int MOST_UNSENT_ANSWERS = 1024 * 1024;

    private static final int FRAME_HEADER = 9;

    interface Task {
        void run(Codec codec) throws IOException;
    }

    private final Link link;
    private final Tcp socket;
    private final Scheduler clock;
    private final Codec codec;
    private final Strand strand;
    private final Alarm alarm;
    private final Runnable onReady = this::onReady;
    private final int restores = Restores.count();
    private final Set<Lane> lanes = ConcurrentHashMap.newKeySet();

    private volatile boolean retired;
    private volatile long retiresAt = Scheduler.NEVER;
    private volatile int mostLanes;

    private List<Runnable> awaitingTheSocket = new ArrayList<>();
    private long unsent;
    private long heardAt;
    private long pingedAt = Scheduler.NEVER;
    private long unusedSince = Scheduler.NEVER;
    private @Nullable IOException closed;

    private Trunk(Link link, Scheduler clock, Executor workers) throws IOException {
        this.link = link;
        this.socket = link.socket();
        this.clock = clock;
        // At once, or the retry of a call that has just failed here could be given this connection again.
        this.codec = new Codec(() -> retired = true);
        this.strand = new Strand(workers, failure -> shutDown(new IOException(failure)));
        this.alarm = new Alarm(clock, () -> strand.run(this::checkHealth));
    }

    /**
     * Blocks until the server has sent its settings, and returns the first lane. It speaks HTTP/2 whatever ALPN has said,
     * since Kinesis expects that. The caller closes the link if this fails.
     *
     * @param agreed whether the server chose HTTP/2 in ALPN. If not, its hanging up is a {@link NoHttp2Exception} too.
     */
    public static Wire over(Link link, boolean agreed, Scheduler clock, Executor workers) throws IOException {
        Trunk trunk = new Trunk(link, clock, workers);
        try {
            link.write(trunk.codec.output());
            trunk.socket.flush(true);
            while (!trunk.codec.greeted()) {
                trunk.receive(true);
            }
        } catch (IOException e) {
            var unused = trunk.codec.close(e);
            boolean hungUp = trunk.socket.isOpen() && !(e instanceof SSLException || e instanceof NoHttp2Exception);
            throw hungUp && !agreed ? new NoHttp2Exception(false) : e;
        }
        Lane first = new Lane(trunk);
        trunk.lanes.add(first);
        trunk.strand.run(trunk::checkHealth);
        trunk.socket.onClose(() -> trunk.strand.run(() -> trunk.shutDown(new IOException(Wire.CLOSED_BY_PEER))));
        return first;
    }

    @Override
    public boolean takesRequests() {
        // The clocks are asked too, because no timer runs while the process is frozen.
        return !retired && restores == Restores.count() && clock.now() < retiresAt && socket.isOpen();
    }

    @Override
    public synchronized @Nullable Wire newWire() {
        if (!takesRequests() || lanes.size() >= mostLanes) {
            return null;
        }
        Lane lane = new Lane(this);
        lanes.add(lane);
        return lane;
    }

    @Override
    public void retireAt(long time) {
        retiresAt = time;
        alarm.ringBy(time);
    }

    /** One stream's end says nothing about the others, and a cancelled call should not cost the next one a handshake. */
    void leave(Lane lane, CloseReason reason) {
        boolean retire;
        synchronized (this) {
            lanes.remove(lane);
            retire = switch (reason) {
                case REQUEST_ABANDONED, RESET, SURPLUS, IDLE_BESIDE_LOST -> false;
                case IDLE_TOO_LONG -> lanes.isEmpty();
                default -> true;
            };
            retired |= retire;
        }
        strand.run(() -> {
            unusedSince = clock.now();
            settle();
        });
    }

    /** Runs the task in the strand, and sends what it wrote. If the connection has closed, the consumer is told instead. */
    void submit(boolean batched, Consumer<IOException> ifClosed, Task task) {
        Runnable run = () -> strand.run(() -> {
            if (closed != null) {
                ifClosed.accept(closed);
                return;
            }
            try {
                task.run(codec);
                settle();
            } catch (IOException e) {
                shutDown(e);
            }
        });
        if (!batched || !socket.loop().execute(run)) {
            run.run();
        }
    }

    /** For the strand. Waiting for this is what keeps an upload from filling the memory when the server's window is wide. */
    void whenSent(Runnable action) {
        awaitingTheSocket.add(action);
    }

    private void onReady() {
        if (strand.isBusy()) {
            socket.mute();
        }
        strand.run(this::pump);
    }

    private void pump() {
        try {
            for (boolean first = true; closed == null && (first || link.hasBuffered()); first = false) {
                receive(false);
            }
            settle();
        } catch (IOException e) {
            shutDown(e);
        }
    }

    private void receive(boolean wait) throws IOException {
        ByteBuffer bytes = link.read(wait);
        if (bytes == null) {
            throw new IOException(Wire.CLOSED_BY_PEER);
        }
        if (bytes.hasRemaining()) {
            heardAt = clock.now();
            pingedAt = Scheduler.NEVER;
            codec.feed(bytes);
            mostLanes = codec.mostStreams();
        }
    }

    /** Sends what there is, and arranges for what comes next. */
    private void settle() {
        if (closed != null) {
            return;
        }
        try {
            send();
            if (retired || codec.spent() || lanes.size() > Math.max(1, mostLanes) || !takesRequests()) {
                retire();
            }
            if (retired && lanes.isEmpty()) {
                throw new IOException("the connection was retired");
            }
            socket.watch(true, onReady);
        } catch (IOException e) {
            shutDown(e);
        }
    }

    private void send() throws IOException {
        ByteBuffer bytes = codec.output();
        unsent += bytes.remaining();
        link.write(bytes);
        if (flush()) {
            unsent = 0;
            List<Runnable> sent = awaitingTheSocket;
            if (!sent.isEmpty()) {
                awaitingTheSocket = new ArrayList<>();
                sent.forEach(Runnable::run);
            }
        } else if (unsent
                > MOST_UNSENT_ANSWERS
                        + (lanes.size() + (long) awaitingTheSocket.size())
                                * (Wire.REQUEST_CHUNK_BYTES + FRAME_HEADER)) {
            throw new ProtocolException("the server sends frames, and does not read the answers");
        }
    }

    private boolean flush() {
        try {
            return socket.flush(false);
        } catch (IOException e) {
            // The server may have answered before it hung up. Reading will find that, and then the failure.
            return false;
        }
    }

    private void checkHealth() {
        // What lies in the socket is no silence.
        pump();
        long now = clock.now();
        if (pingedAt != Scheduler.NEVER && now - pingedAt >= PING_AFTER) {
            shutDown(
                    new SocketTimeoutException("the server did not answer a ping within " + Text.duration(PING_AFTER)));
        } else if (closed == null) {
            synchronized (this) {
                retired |= lanes.isEmpty() && now - unusedSince >= PING_AFTER;
            }
            if (pingedAt == Scheduler.NEVER && now - heardAt >= PING_AFTER) {
                pingedAt = now;
                link.rest();
                codec.ping();
            }
            settle();
            long due = (pingedAt == Scheduler.NEVER ? heardAt : pingedAt) + PING_AFTER;
            alarm.ringBy(retired ? due : Math.min(due, retiresAt));
        }
    }

    /** The pool closes the lanes that are idle now, and the others when their requests have ended. */
    private void retire() {
        synchronized (this) {
            retired = true;
        }
        lanes.forEach(Lane::end);
    }

    private void shutDown(IOException why) {
        if (closed != null) {
            return;
        }
        closed = why;
        retired = true;
        alarm.stop();
        try {
            link.write(codec.close(why));
            socket.flush(false);
        } catch (IOException e) {
            // A goodbye is only a courtesy.
        } finally {
            link.close();
            retire();
        }
    }
}
