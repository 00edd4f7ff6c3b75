package io.github.pqtls.internal.tls;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import shaded.pqtls.io.netty.internal.tcnative.SSL;
import shaded.pqtls.io.netty.internal.tcnative.SSLSession;

/** One context's TLS 1.3 session tickets, which are native objects. Each is used once, the newest first. */
final class BoringSslTickets {
    /** A resumed handshake shows no certificate, so a client that has been idle for longer checks one again. */
    static final long LIFE = TimeUnit.MINUTES.toNanos(5);

    private record Ticket(int key, long session, long keptAt) {}

    private final LongSupplier clock;
    private final Deque<Ticket> kept = new ArrayDeque<>();

    BoringSslTickets(LongSupplier clock) {
        this.clock = clock;
    }

    /** Returns whether it took the session over. */
    synchronized boolean keep(int key, long session) {
        // One that could be used again is of TLS 1.2, whose resumption has no key exchange.
        if (!SSLSession.shouldBeSingleUse(session)) {
            return false;
        }
        kept.addFirst(new Ticket(key, session, clock.getAsLong()));
        if (kept.size() > Sessions.MOST_KEPT) {
            SSLSession.free(kept.removeLast().session);
        }
        return true;
    }

    /** BoringSSL itself passes over a ticket whose server gave it a shorter life. */
    synchronized void offer(int key, long ssl) {
        while (!kept.isEmpty() && clock.getAsLong() - kept.getLast().keptAt > LIFE) {
            SSLSession.free(kept.removeLast().session);
        }
        for (Iterator<Ticket> tickets = kept.iterator(); tickets.hasNext(); ) {
            Ticket ticket = tickets.next();
            if (ticket.key == key) {
                tickets.remove();
                SSL.setSession(ssl, ticket.session);
                SSLSession.free(ticket.session);
                return;
            }
        }
    }

    synchronized void clear() {
        kept.forEach(ticket -> SSLSession.free(ticket.session));
        kept.clear();
    }
}
