package io.github.pqtls.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestExchange;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** The fleet's faults over HTTP/1.1, on the testkit. */
final class Http1Node implements Fleet.Node {
    private final TestEndpoint server;

    Http1Node(Fleet fleet, int port) {
        server = TestEndpoint.builder()
                .ca(fleet.ca)
                .port(port)
                .classicalEvery(Fleet.CLASSICAL_EVERY)
                .maxRequestsPerConnection(300)
                .idleTimeout(Duration.ofSeconds(3))
                .handler(exchange -> serve(fleet, exchange))
                .start();
    }

    private static void serve(Fleet fleet, TestExchange exchange) throws IOException {
        fleet.saw(exchange.connection().group());
        Fleet.Answer answer = fleet.answer(new String(exchange.body().readAllBytes(), UTF_8));
        switch (answer.fault()) {
            case RESET -> exchange.resetConnection();
            case STALL -> exchange.awaitDisconnect();
            case HALF_A_BODY -> {
                exchange.writeRaw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{".getBytes(UTF_8));
                exchange.awaitDisconnect();
            }
            default -> exchange.respond(answer.status(), Map.of(), answer.bytes());
        }
        if (answer.fault() == Fleet.Fault.CLOSE_AFTER_ANSWER) {
            exchange.closeConnection();
        }
    }

    @Override
    public int port() {
        return server.port();
    }

    @Override
    public void resetConnections() {
        server.resetConnections();
    }

    @Override
    public void closeConnections() {
        server.closeConnections();
    }

    @Override
    public void close() {
        server.close();
    }
}
