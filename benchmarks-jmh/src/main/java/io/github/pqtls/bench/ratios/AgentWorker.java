package io.github.pqtls.bench.ratios;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import io.github.pqtls.bench.client.OkHttpCaller;
import io.github.pqtls.bench.server.Address;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.security.Security;
import java.util.logging.Level;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.jsse.provider.BouncyCastleJsseProvider;

/** The application of {@link AgentSuite} and {@link UpgradeSuite}, with or without the agent. It answers each line of its input with one line. */
final class AgentWorker {
    static final int DOWNLOAD_BYTES = 128 << 20;

    /** The property that puts BouncyCastle's JSSE provider first. */
    static final String PEER = "bench.bouncycastle";

    static final int HOSTS = 10_000;
    static final int READINGS = 20;

    /** A million TLS handshakes would take an hour, so most of those connections are plain. */
    static final int TLS_EVERY = 100;

    /** Prints when it has started, and ends. */
    static final class Empty {
        private Empty() {}

        public static void main(String[] arguments) {
            System.out.println(System.currentTimeMillis());
        }
    }

    /** A class of its own, so that only that JVM loads BouncyCastle. */
    private static final class Peer {
        /** It logs each connection. */
        private static final java.util.logging.Logger LOG = java.util.logging.Logger.getLogger("org.bouncycastle");

        /** The JDK's algorithms stay ahead of its own, which is its faster set-up. */
        static void install() {
            LOG.setLevel(Level.SEVERE);
            Security.addProvider(new BouncyCastleProvider());
            Security.insertProviderAt(new BouncyCastleJsseProvider(), 1);
        }
    }

    private AgentWorker() {}

    public static void main(String[] arguments) throws IOException {
        if (Boolean.getBoolean(PEER)) {
            Peer.install();
        }
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] words = line.split(" ", 4);
            int count = Integer.parseInt(words[1]);
            try (OkHttpCaller caller =
                    OkHttpCaller.onTheJdk(new Address(URI.create(words[2]), Path.of(words[3]), ""))) {
                caller.call();
                System.out.println(
                        switch (words[0]) {
                            case "now" -> System.currentTimeMillis();
                            case "call" -> Rounds.medianMicros(count, caller::call);
                            case "download" -> Rounds.medianMicros(count, () -> caller.download(DOWNLOAD_BYTES));
                            default -> new Gson().toJson(churn(caller, count));
                        });
            }
        }
        System.exit(0);
    }

    /** The MiB of live heap, at equal steps. */
    private static double[] churn(OkHttpCaller tls, int connections) throws IOException {
        double[] mebibytes = new double[READINGS];
        int step = connections / READINGS;
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 50, loopback)) {
            for (int i = 0; i < READINGS * step; i++) {
                if (i % TLS_EVERY == 0) {
                    tls.call();
                } else {
                    sendOnce(server, InetAddress.getByAddress("host" + i % HOSTS + ".test", loopback.getAddress()));
                }
                if ((i + 1) % step == 0) {
                    System.gc();
                    mebibytes[i / step] = ManagementFactory.getMemoryMXBean()
                                    .getHeapMemoryUsage()
                                    .getUsed()
                            / 1048576.0;
                }
            }
        }
        return mebibytes;
    }

    private static void sendOnce(ServerSocket server, InetAddress host) throws IOException {
        try (Socket client = new Socket(host, server.getLocalPort());
                Socket accepted = server.accept()) {
            // A reset leaves no port waiting, of which there would soon be none.
            client.setSoLinger(true, 0);
            accepted.setSoLinger(true, 0);
            client.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
        }
    }
}
