package io.github.pqtls.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.testkit.TestCa;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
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

/** Decides when a partly classical server resets, stalls, throttles and restarts. It answers Encrypt with the plaintext it was sent. */
final class Fleet implements AutoCloseable {
    static final int CLASSICAL_EVERY = 5;

    private static final Pattern PLAINTEXT = Pattern.compile("\"Plaintext\":(\"[^\"]*\")");
    private static final int EACH_FAULT_ONE_IN = 1500;
    private static final int THROTTLED_IN_A_ROW = 100;
    private static final int[] THROTTLING_STATUSES = {400, 429, 503};

    /** One life of the server, in one version of HTTP. */
    interface Node {
        int port();

        void resetConnections();

        void closeConnections();

        void close();
    }

    interface Starter {
        Node start(Fleet fleet, int port);
    }

    enum Fault {
        RESET,
        STALL,
        HALF_A_BODY,
        STATUS_500,
        CLOSE_AFTER_ANSWER,
        THROTTLED,
        NONE
    }

    record Answer(Fault fault, int status, String body) {
        byte[] bytes() {
            return body.getBytes(UTF_8);
        }
    }

    final TestCa ca = TestCa.create();

    private final Starter starter;
    private final Path caFile;
    private final Map<String, Long> requestsByGroup = new ConcurrentHashMap<>();
    private final Map<String, Long> faults = new ConcurrentHashMap<>();
    private final ScheduledExecutorService chaos = Executors.newSingleThreadScheduledExecutor();
    private final AtomicInteger toThrottle = new AtomicInteger();
    private volatile Node server;
    private int turn;

    Fleet(Starter starter) throws IOException {
        this.starter = starter;
        caFile = ca.writePem(Files.createTempFile("soak-ca", ".pem"));
        server = starter.start(this, 0);
        var unused = chaos.scheduleWithFixedDelay(this::disturb, 4, 4, TimeUnit.SECONDS);
    }

    URI uri() {
        return URI.create("https://localhost:" + server.port());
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

    /** A request has begun on a connection for which the server's TLS library reports this group. */
    void saw(String group) {
        requestsByGroup.merge(group, 1L, Long::sum);
    }

    Answer answer(String request) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        Fault fault = toThrottle.getAndUpdate(left -> Math.max(0, left - 1)) > 0
                ? Fault.THROTTLED
                : Fault.values()[Math.min(random.nextInt(EACH_FAULT_ONE_IN), Fault.values().length - 1)];
        if (fault != Fault.NONE) {
            count(fault.name());
        }
        Matcher plaintext = PLAINTEXT.matcher(request);
        return switch (fault) {
            case STATUS_500 -> new Answer(fault, 500, "{}");
            case THROTTLED ->
                new Answer(
                        fault,
                        THROTTLING_STATUSES[random.nextInt(THROTTLING_STATUSES.length)],
                        "{\"__type\":\"ThrottlingException\"}");
            default ->
                new Answer(fault, 200, plaintext.find() ? "{\"CiphertextBlob\":" + plaintext.group(1) + "}" : "{}");
        };
    }

    private synchronized void disturb() {
        if (chaos.isShutdown()) {
            return;
        }
        switch (turn++ % 4) {
            case 0 -> {
                count("ALL_RESET");
                server.resetConnections();
            }
            case 1 -> {
                count("RESTART");
                int port = server.port();
                server.close();
                server = starter.start(this, port);
            }
            case 2 -> toThrottle.set(THROTTLED_IN_A_ROW);
            default -> {
                count("ALL_CLOSED");
                server.closeConnections();
            }
        }
    }

    private void count(String fault) {
        faults.merge(fault, 1L, Long::sum);
    }
}
