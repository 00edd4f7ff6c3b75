package io.github.pqtls.bench.network;

import io.github.pqtls.bench.run.Clocks;
import io.github.pqtls.bench.run.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Two network namespaces with no way out, joined by one link for each round-trip time. Loss goes by the server's
 * port, so that all the rates can be measured at once.
 */
public final class Testbed implements AutoCloseable {
    public static final List<Integer> ROUND_TRIPS = List.of(6, 31, 70, 200);
    static final List<Integer> LOSSES = List.of(0, 1, 3, 5, 10, 15, 20);

    private final String client = "pqtls-client-" + ProcessHandle.current().pid();
    private final String server = "pqtls-server-" + ProcessHandle.current().pid();
    private final Resources resources = new Resources();

    Testbed() {
        Runtime.getRuntime().addShutdownHook(new Thread(resources::close));
    }

    public static String serverAddress(int roundTrip) {
        return address(ROUND_TRIPS.indexOf(roundTrip), 2);
    }

    public static int port(int lossPercent, boolean hybrid) {
        return 4000 + 2 * lossPercent + (hybrid ? 1 : 0);
    }

    public static List<String> inside(String namespace) {
        return List.of("ip", "netns", "exec", namespace);
    }

    String client() {
        return client;
    }

    String server() {
        return server;
    }

    /** Returns what delays the packets. */
    String build() throws IOException {
        for (String namespace : List.of(client, server)) {
            Commands.run("ip netns add " + namespace);
            resources.add((AutoCloseable) () -> remove(namespace));
            in(namespace, "ip link set lo up");
            // Or one connection's losses would set the next one's timers.
            in(namespace, "sysctl -q net.ipv4.tcp_no_metrics_save=1");
            dropPackets(namespace, namespace.equals(server) ? "dport" : "sport");
        }
        boolean netem = hasNetem();
        for (int link = 0; link < ROUND_TRIPS.size(); link++) {
            String device = "wire" + link;
            double oneWay = ROUND_TRIPS.get(link) / 2.0;
            if (netem) {
                in(client, "ip link add " + device + " type veth peer name " + device + " netns " + server);
            }
            for (String namespace : List.of(client, server)) {
                in(
                        namespace,
                        netem
                                ? "tc qdisc add dev " + device + " root netem limit 10000 delay " + oneWay + "ms"
                                : "ip tuntap add " + device + " mode tap");
            }
            configure(client, link, 1, 2);
            configure(server, link, 2, 1);
            if (!netem) {
                delayInUserSpace(device, oneWay);
            }
        }
        return netem ? "netem" : "wirefilter, in user space";
    }

    /** On the way in: a packet dropped on the way out would be reported to its sender. */
    private static void dropPackets(String namespace, String portField) {
        in(namespace, "nft add table ip loss");
        in(namespace, "nft add chain ip loss in { type filter hook input priority 0 ; }");
        for (int loss : LOSSES.subList(1, LOSSES.size())) {
            in(
                    namespace,
                    "nft add rule ip loss in meta l4proto { tcp, udp } th " + portField + " " + port(loss, false) + "-"
                            + port(loss, true) + " numgen random mod 100 < " + loss + " drop");
        }
    }

    private boolean hasNetem() {
        if (!Commands.succeeds("ip netns exec " + client + " tc qdisc add dev lo root netem delay 1ms")) {
            Commands.require(
                    Map.of("vde_switch", "vde-switch", "wirefilter", "vde-wirefilter"),
                    "This kernel has no netem, so the network sweep");
            return false;
        }
        in(client, "tc qdisc del dev lo root");
        return true;
    }

    private static void configure(String namespace, int link, int own, int peer) {
        String device = "wire" + link;
        in(namespace, "ip link set " + device + " address " + mac(link, own) + " mtu 1500 up");
        in(namespace, "ip address add " + address(link, own) + "/24 dev " + device);
        in(
                namespace,
                "ip neighbour add " + address(link, peer) + " lladdr " + mac(link, peer) + " dev " + device
                        + " nud permanent");
        in(namespace, "ethtool -K " + device + " tso off gso off gro off");
    }

    private void delayInUserSpace(String device, double millis) throws IOException {
        Path folder = Files.createTempDirectory("pqtls-wire-");
        resources.add((AutoCloseable) () -> deleteTree(folder));
        Path socket = folder.resolve("switch");
        Process hub = start(
                client,
                folder.resolve("switch.log"),
                "vde_switch",
                "--hub",
                "--tap",
                device,
                "--sock",
                socket.toString());
        for (int tries = 0; !Files.exists(socket.resolve("ctl")); tries++) {
            if (!hub.isAlive() || tries == 500) {
                throw new IllegalStateException(
                        "vde_switch did not start: " + Files.readString(folder.resolve("switch.log")));
            }
            Clocks.sleepUntil(System.nanoTime() + Clocks.nanos(20));
        }
        start(
                server,
                folder.resolve("filter.log"),
                "wirefilter",
                "-v",
                socket + ":tap://" + device,
                "-d",
                String.valueOf(millis));
    }

    /** Both tools run until their input ends, so they do not outlive this process. */
    private Process start(String namespace, Path log, String... command) throws IOException {
        Process process = new ProcessBuilder(Stream.concat(inside(namespace).stream(), Stream.of(command))
                        .toList())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        resources.add((AutoCloseable) () -> process.destroyForcibly().waitFor());
        return process;
    }

    private static void remove(String namespace) {
        Commands.run("ip netns delete " + namespace);
    }

    private static void deleteTree(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        }
    }

    private static void in(String namespace, String command) {
        Commands.run("ip netns exec " + namespace + " " + command);
    }

    private static String address(int link, int host) {
        return "10.77." + link + "." + host;
    }

    private static String mac(int link, int host) {
        return "02:00:00:00:0" + link + ":0" + host;
    }

    @Override
    public void close() {
        resources.close();
    }
}
