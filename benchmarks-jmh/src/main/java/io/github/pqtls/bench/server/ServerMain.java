package io.github.pqtls.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import io.github.pqtls.testkit.EndpointCounts;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestHandler;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The server's process. It takes one JSON command a line and answers each with one line. It ends when its input does,
 * which is also when its parent dies.
 */
final class ServerMain {
    enum Verb {
        OPEN,
        COUNTS,
        CLOSE
    }

    record Command(Verb verb, int id, @Nullable EndpointSpec spec) {}

    record Opened(String uri, String caFile, String keyId) {}

    record Answer(
            @Nullable Opened opened,
            @Nullable Counts counts,
            @Nullable String error) {}

    private final Map<Integer, TestEndpoint> endpoints = new HashMap<>();
    private final TestCa sharedCa = TestCa.create();

    private ServerMain() {}

    public static void main(String[] arguments) throws IOException {
        Gson gson = new Gson();
        ServerMain server = new ServerMain();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            Answer answer;
            try {
                answer = server.obey(gson.fromJson(line, Command.class));
            } catch (IOException | RuntimeException e) {
                answer = new Answer(null, null, e.toString());
            }
            System.out.println(gson.toJson(answer));
        }
        server.endpoints.values().forEach(TestEndpoint::close);
        System.exit(0);
    }

    private Answer obey(Command command) throws IOException {
        return switch (command.verb()) {
            case OPEN -> {
                EndpointSpec spec = requireNonNull(command.spec());
                TestEndpoint endpoint = start(spec);
                endpoints.put(command.id(), endpoint);
                String uri =
                        spec.host == null ? endpoint.uri().toString() : "https://" + spec.host + ":" + endpoint.port();
                yield new Answer(new Opened(uri, endpoint.caFile().toString(), endpoint.createKey()), null, null);
            }
            case COUNTS -> {
                EndpointCounts c = requireNonNull(endpoints.get(command.id())).counts();
                yield new Answer(
                        null,
                        new Counts(
                                c.requestsByGroup(),
                                c.accepted(),
                                c.used(),
                                c.resumed(),
                                c.helloRetries(),
                                c.bytesIn(),
                                c.bytesOut()),
                        null);
            }
            case CLOSE -> {
                requireNonNull(endpoints.remove(command.id())).close();
                yield new Answer(null, null, null);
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
                    200, Map.of(), new byte[Integer.parseInt(exchange.target().substring(1))]));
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
