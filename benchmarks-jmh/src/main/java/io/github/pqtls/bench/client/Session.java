package io.github.pqtls.bench.client;

import io.github.pqtls.bench.server.Counts;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.Server;
import java.util.concurrent.atomic.AtomicLong;

/** A trial with its client and an endpoint of its own, so that the server's counts are this trial's alone. */
public final class Session implements AutoCloseable {
    private final Trial trial;
    private final Endpoint endpoint;
    private final Caller caller;
    private final Counts start;
    private final AtomicLong operations = new AtomicLong();

    public Session(Server server, Trial trial) {
        this.trial = trial;
        endpoint = server.open(trial.endpoint());
        Caller opened = null;
        try {
            opened = new Caller(trial.who(), endpoint.address(), trial.settings());
            // Opens the pooled connection, or earns the first ticket.
            opened.call(trial.kind() != Trial.Kind.POOLED);
            start = endpoint.counts();
        } catch (RuntimeException e) {
            if (opened != null) {
                opened.close();
            }
            endpoint.close();
            throw e;
        }
        caller = opened;
    }

    public Trial trial() {
        return trial;
    }

    public void operate() {
        trial.perform(caller);
        operations.incrementAndGet();
    }

    public long operations() {
        return operations.get();
    }

    /** What the server saw of the operations so far. Throws if that is not what the trial claims. */
    public Counts verify() {
        Counts seen = endpoint.counts().since(start);
        trial.verify(seen, operations());
        return seen;
    }

    @Override
    public void close() {
        caller.close();
        endpoint.close();
    }
}
