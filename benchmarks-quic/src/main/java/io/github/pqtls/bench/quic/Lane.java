package io.github.pqtls.bench.quic;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Counts;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import io.github.pqtls.testkit.KeyType;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleSupplier;

/** One client and an endpoint of its own, which can confirm what was measured. */
final class Lane {
    private final Stack stack;
    private final Endpoint endpoint;
    private final DoubleSupplier call;
    private final AtomicLong started = new AtomicLong();
    private final AtomicLong answered = new AtomicLong();

    Lane(Stack stack, Endpoint endpoint, DoubleSupplier call) {
        this.stack = stack;
        this.endpoint = endpoint;
        this.call = call;
    }

    static EndpointSpec spec(NamedGroup group) {
        EndpointSpec spec = new EndpointSpec();
        spec.onlyGroup = group.ianaName();
        // As in the published benchmark.
        spec.chain = KeyType.EC_P256;
        spec.servesBytes = true;
        spec.maxRequests = 1;
        return spec;
    }

    /** One byte over a new connection. Returns the milliseconds to the response, or infinity if it timed out. */
    double call() {
        started.incrementAndGet();
        double millis = call.getAsDouble();
        answered.addAndGet(Double.isFinite(millis) ? 1 : 0);
        return millis;
    }

    /** Throws unless the server saw one request and one full handshake for each call. A call that timed out may lack them. */
    void confirm() {
        Counts seen = endpoint.counts();
        new Claim(stack + " at " + endpoint.address().uri(), seen)
                .group(stack.group)
                .newConnections(answered.get(), started.get())
                .requests(seen.used())
                .resumed(false)
                .helloRetries(false);
    }
}
