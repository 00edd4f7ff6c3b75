package io.github.pqtls.internal.tls;

import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSessionContext;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of one client's session tickets may still be used. The providers keep the tickets, and the JDK's cannot forget
 * single ones. So each is filed under the key of a {@link Line}, and when that ends, nobody asks for its tickets again.
 */
public final class Sessions implements SSLSessionContext {
    /** A resumed session keeps its client certificate, and only asking shows that a key manager would now choose another. */
    static final long IDENTITY_LASTS = TimeUnit.MINUTES.toNanos(1);

    static final int MOST_KEPT = 1024;

    /** Above every port. */
    private static final AtomicInteger KEYS = new AtomicInteger(1 << 16);

    private final LongSupplier clock;
    private final IntSupplier trustVersion;
    private final Map<List<?>, Line> lines = new LinkedHashMap<>(16, 0.75f, true);

    // The JDK's defaults.
    private volatile int timeoutSeconds = 86_400;
    private volatile int size = Integer.getInteger("javax.net.ssl.sessionCacheSize", 20_480);

    public Sessions(Trust trust) {
        this(System::nanoTime, trust::version);
    }

    public Sessions(LongSupplier clock, IntSupplier trustVersion) {
        this.clock = clock;
        this.trustVersion = trustVersion;
    }

    /** The sessions with one server that may resume one another. */
    public final class Line implements Session.Keeper {
        final int key = KEYS.getAndUpdate(last -> Math.max(1 << 16, last + 1));

        private final long begunAt = clock.getAsLong();
        private final int trusted = trustVersion.getAsInt();
        private volatile boolean ended;
        private volatile @Nullable Session latest;
        private volatile @Nullable Shown shown;

        /** Null until a handshake has succeeded. */
        @Nullable
        Session latest() {
            return latest;
        }

        void established(Session session) {
            latest = session;
        }

        /** For when a key manager has answered. The supplier tells, later, which chain it has under that alias. */
        synchronized void showed(List<X509Certificate> chain, Supplier<List<X509Certificate>> now) {
            Shown first = shown;
            if (first == null) {
                shown = new Shown(chain, now, clock.getAsLong());
            } else if (!first.chain.equals(chain)) {
                // The tickets of two identities could not be told apart.
                end();
            }
        }

        @Override
        public void end() {
            ended = true;
        }

        @Override
        public Sessions context() {
            return Sessions.this;
        }

        private boolean isOver() {
            long now = clock.getAsLong();
            Shown identity = shown;
            return ended
                    || trusted != trustVersion.getAsInt()
                    || (timeoutSeconds > 0 && now - begunAt > TimeUnit.SECONDS.toNanos(timeoutSeconds))
                    || (identity != null && now - identity.at >= IDENTITY_LASTS);
        }

        private boolean wasRenewed() {
            Shown identity = shown;
            try {
                return identity != null && !identity.chain.equals(identity.now.get());
            } catch (RuntimeException e) {
                // A full handshake asks again, and reports what goes wrong.
                return true;
            }
        }
    }

    private record Shown(List<X509Certificate> chain, Supplier<List<X509Certificate>> now, long at) {}

    /** It may call the application's key manager, and holds no lock meanwhile. */
    public Line lineTo(Target target) {
        List<?> server = List.of(target.host(), target.port(), target.serverNames(), target.identifies());
        Line last;
        synchronized (this) {
            last = lines.get(server);
        }
        if (last != null && !last.isOver() && !last.wasRenewed()) {
            return last;
        }
        synchronized (this) {
            lines.remove(server, last);
            Line line = lines.computeIfAbsent(server, unused -> new Line());
            trim();
            return line;
        }
    }

    private synchronized void trim() {
        while (lines.size() > (size > 0 ? Math.min(size, MOST_KEPT) : MOST_KEPT)) {
            lines.remove(lines.keySet().iterator().next());
        }
    }

    /** One for each line, since invalidating it does for the others too. */
    private synchronized List<Session> resumable() {
        return lines.values().stream()
                .filter(line -> !line.isOver())
                .flatMap(line -> Stream.ofNullable(line.latest))
                .toList();
    }

    @Override
    public @Nullable SSLSession getSession(byte[] id) {
        Objects.requireNonNull(id, "The session ID must not be null.");
        return resumable().stream()
                .filter(session -> Arrays.equals(session.getId(), id))
                .findFirst()
                .orElse(null);
    }

    @Override
    public Enumeration<byte[]> getIds() {
        return Collections.enumeration(resumable().stream().map(Session::getId).toList());
    }

    @Override
    public void setSessionTimeout(int seconds) {
        timeoutSeconds = notNegative(seconds);
    }

    @Override
    public int getSessionTimeout() {
        return timeoutSeconds;
    }

    @Override
    public void setSessionCacheSize(int sessions) {
        size = notNegative(sessions);
        trim();
    }

    @Override
    public int getSessionCacheSize() {
        return size;
    }

    private static int notNegative(int limit) {
        if (limit < 0) {
            throw new IllegalArgumentException("The limit is " + limit + ". It must be above zero, or zero for none.");
        }
        return limit;
    }
}
