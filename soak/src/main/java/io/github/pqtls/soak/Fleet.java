package io.github.pqtls.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestExchange;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A partly classical server that resets, stalls, throttles and restarts. It answers Encrypt with the plaintext it was sent. */
final class Fleet implements AutoCloseable {
    private static final Pattern PLAINTEXT = Pattern.compile("\"Plaintext\":(\"[^\"]*\")");

    private static final int THROTTLED_IN_A_ROW = 100;
    private static final byte[] THROTTLING = "{\"__type\":\"ThrottlingException\"}".getBytes(UTF_8);

    private final TestCa ca = TestCa.create();
    private final Path caFile;
    private final Map<String, Long> requestsByGroup = new ConcurrentHashMap<>();
    private final Map<String, Long> faults = new ConcurrentHashMap<>();
    private final ScheduledExecutorService chaos = Executors.newSingleThreadScheduledExecutor();
    private final AtomicInteger toThrottle = new AtomicInteger();
    private volatile TestEndpoint server;
    private int turn;

    Fleet() throws IOException {
        caFile = ca.writePem(Files.createTempFile("soak-ca", ".pem"));
        server = start(0);
        var unused = chaos.scheduleWithFixedDelay(this::disturb, 4, 4, TimeUnit.SECONDS);
    }

    URI uri() {
        return server.uri();
    }

    Path caFile() {
        return caFile;
    }

    Map<String, Long> requestsByGroup() {
        return new TreeMap<>(requestsByGroup);
    }

    Map<String, Long> faults() {
        return new TreeMap<>(faults);
    }

    @Override
    public synchronized void close() throws IOException {
        chaos.shutdownNow();
        server.close();
        Files.delete(caFile);
    }

    private TestEndpoint start(int port) {
        return TestEndpoint.builder()
                .ca(ca)
                .port(port)
                .classicalEvery(5)
                .maxRequestsPerConnection(300)
                .idleTimeout(Duration.ofSeconds(3))
                .handler(this::serve)
                .start();
    }

    private synchronized void disturb() {
        if (chaos.isShutdown()) {
            return;
        }
        switch (turn++ % 4) {
            case 0 -> {
                count("all reset");
                server.resetConnections();
            }
            case 1 -> {
                count("restart");
                int port = server.port();
                server.close();
                server = start(port);
            }
            case 2 -> toThrottle.set(THROTTLED_IN_A_ROW);
            default -> {
                count("all closed");
                server.closeConnections();
            }
        }
    }

    private void serve(TestExchange exchange) throws IOException {
        requestsByGroup.merge(exchange.connection().group(), 1L, Long::sum);
        Matcher plaintext = PLAINTEXT.matcher(new String(exchange.body().readAllBytes(), UTF_8));
        byte[] answer = (plaintext.find() ? "{\"CiphertextBlob\":" + plaintext.group(1) + "}" : "{}").getBytes(UTF_8);
        int fault = toThrottle.getAndUpdate(left -> Math.max(0, left - 1)) > 0
                ? 5
                : ThreadLocalRandom.current().nextInt(1500);
        switch (fault) {
            case 0 -> {
                count("reset");
                exchange.resetConnection();
            }
            case 1 -> {
                count("stall");
                exchange.awaitDisconnect();
            }
            case 2 -> {
                count("half a body");
                exchange.writeRaw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{".getBytes(UTF_8));
                exchange.awaitDisconnect();
            }
            case 3 -> {
                count("status 500");
                exchange.respond(500, Map.of(), "{}".getBytes(UTF_8));
            }
            case 4 -> {
                count("unannounced close");
                exchange.respond(200, Map.of(), answer);
                exchange.closeConnection();
            }
            case 5 -> {
                count("throttled");
                exchange.respond(
                        List.of(400, 429, 503).get(ThreadLocalRandom.current().nextInt(3)), Map.of(), THROTTLING);
            }
            default -> exchange.respond(200, Map.of(), answer);
        }
    }

    private void count(String fault) {
        faults.merge(fault, 1L, Long::sum);
    }
}
