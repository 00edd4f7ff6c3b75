package io.github.pqtls.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.testkit.EndpointCounts;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestHandler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;

/** The testkit's process. */
final class ServerMain implements Server {
    private final TestCa sharedCa = TestCa.create();

    private ServerMain() {}

    public static void main(String[] arguments) throws IOException {
        ServerLoop.serve(new ServerMain());
    }

    @Override
    public Endpoint open(EndpointSpec spec) {
        TestEndpoint endpoint;
        try {
            if (spec.http2 || spec.objectStore) {
                return new NettyEndpoint(sharedCa, spec.http2 ? Http2Answers::handlers : ObjectStore::handlers);
            }
            endpoint = start(spec);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        URI uri = spec.host == null ? endpoint.uri() : URI.create("https://" + spec.host + ":" + endpoint.port());
        Address address = new Address(uri, endpoint.caFile(), endpoint.createKey());
        return new Endpoint() {
            @Override
            public Address address() {
                return address;
            }

            @Override
            public Counts counts() {
                EndpointCounts c = endpoint.counts();
                return new Counts(
                        c.requestsByGroup(),
                        c.accepted(),
                        c.used(),
                        c.resumed(),
                        c.helloRetries(),
                        c.bytesIn(),
                        c.bytesOut());
            }

            @Override
            public void close() {
                endpoint.close();
            }
        };
    }

    private TestEndpoint start(EndpointSpec spec) throws IOException {
        TestCa ca = spec.chain == null ? sharedCa : TestCa.create(spec.chain);
        TestEndpoint.Builder builder = TestEndpoint.builder()
                .certificate(ca.issue(
                        Objects.requireNonNullElse(spec.chain, KeyType.RSA_2048),
                        Objects.requireNonNullElse(spec.host, "localhost")))
                .sessionTickets(spec.tickets)
                .roundTripTime(Duration.ofMillis(spec.roundTripMillis));
        if (spec.throttlesAbove > 0 || spec.servesAtOnce > 0) {
            builder.handler(withLimitedRoom(spec));
        } else {
            builder.serviceTime(Duration.ofMillis(spec.serviceMillis));
        }
        if (spec.onlyGroup != null) {
            builder.groups(spec.onlyGroup);
        }
        if (spec.idleMillis > 0) {
            builder.idleTimeout(Duration.ofMillis(spec.idleMillis));
        }
        if (spec.silentDropMillis > 0) {
            builder.silentDropAfterIdle(Duration.ofMillis(spec.silentDropMillis));
        }
        if (spec.maxRequests > 0) {
            builder.maxRequestsPerConnection(spec.maxRequests);
        }
        if (spec.host != null) {
            builder.bindAddress(InetAddress.getByName(spec.host)).port(spec.port);
        }
        if (spec.servesBytes) {
            builder.handler(exchange -> exchange.respond(
                    200,
                    Map.of(),
                    new byte
                            [Integer.parseInt(exchange.target()
                                    .substring(exchange.target().lastIndexOf('/') + 1))]));
        }
        return builder.start();
    }

    private static TestHandler withLimitedRoom(EndpointSpec spec) {
        Semaphore room = new Semaphore(Math.max(spec.throttlesAbove, spec.servesAtOnce), true);
        return exchange -> {
            if (spec.servesAtOnce > 0) {
                room.acquire();
            } else if (!room.tryAcquire()) {
                exchange.respond(400, Map.of(), "{\"__type\":\"ThrottlingException\"}".getBytes(UTF_8));
                return;
            }
            try {
                Thread.sleep(spec.serviceMillis);
            } finally {
                room.release();
            }
            exchange.serveAws();
        };
    }
}
