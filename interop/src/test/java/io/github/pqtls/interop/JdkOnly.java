package io.github.pqtls.interop;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.management.ObjectName;
import javax.net.ssl.SSLSocketFactory;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;

/** An application with nothing but the JDK on its class path. Each argument is a step, as in get=443. */
final class JdkOnly {
    private static final String REQUEST = "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";

    private static Recording recording;
    private static Socket inbound;

    private JdkOnly() {}

    public static void main(String[] steps) throws Exception {
        for (String step : steps) {
            String[] words = step.split("[=,]", -1);
            try {
                System.out.println(step + ": " + take(words[0], List.of(words).subList(1, words.length)));
            } catch (IOException e) {
                System.out.println(step + ": " + e);
            }
        }
    }

    private static Object take(String step, List<String> values) throws Exception {
        int port = values.isEmpty() ? 0 : Integer.parseInt(values.get(0));
        return switch (step) {
            case "get" -> get(tls(new Socket("localhost", port), port));
            case "throughProxy" -> {
                Proxy proxy = new Proxy(Proxy.Type.HTTP, local(Integer.parseInt(values.get(1))));
                yield ((HttpURLConnection) URI.create("https://localhost:" + port)
                                        .toURL()
                                        .openConnection(proxy))
                                .getResponseCode()
                        > 0;
            }
            case "throughTlsProxy" -> {
                int proxy = Integer.parseInt(values.get(1));
                Socket outer = ((SSLSocketFactory) SSLSocketFactory.getDefault()).createSocket("127.0.0.1", proxy);
                outer.getOutputStream().write(("CONNECT localhost:" + port + " HTTP/1.1\r\n\r\n").getBytes(US_ASCII));
                outer.getInputStream().readNBytes("HTTP/1.1 200 OK\r\n\r\n".length());
                yield get(tls(outer, port));
            }
            case "gather" -> {
                try (SocketChannel channel = SocketChannel.open(local(port))) {
                    yield channel.write(new ByteBuffer[] {US_ASCII.encode("pass"), US_ASCII.encode("word=1")});
                }
            }
            case "async" -> {
                try (AsynchronousSocketChannel channel = AsynchronousSocketChannel.open()) {
                    channel.connect(local(port)).get();
                    yield channel.write(US_ASCII.encode("password=1")).get();
                }
            }
            case "sendFile" -> {
                try (SocketChannel channel = SocketChannel.open(local(port));
                        FileChannel file = FileChannel.open(Files.writeString(Path.of("secret"), "password=1"))) {
                    yield file.transferTo(0, 10, channel);
                }
            }
            case "idle" -> new Socket("localhost", port).isConnected();
            case "udp" -> DatagramChannel.open().connect(local(port)).write(US_ASCII.encode("password=1"));
            case "serve" -> serveOnce();
            case "ipv4" -> {
                System.setProperty("java.net.preferIPv4Stack", "true");
                yield ((InetSocketAddress) SocketChannel.open().bind(null).getLocalAddress()).getAddress();
            }
            case "oldSockets" -> {
                System.setProperty("jdk.net.usePlainSocketImpl", "true");
                yield true;
            }
            case "sees" -> sees();
            case "virtual" -> onVirtualThread(port);
            case "record" -> record();
            case "events" -> events();
            case "jmx" -> jmx();
            default -> throw new IllegalArgumentException(step);
        };
    }

    private static InetSocketAddress local(int port) {
        return new InetSocketAddress("localhost", port);
    }

    private static Socket tls(Socket below, int port) throws IOException {
        return ((SSLSocketFactory) SSLSocketFactory.getDefault()).createSocket(below, "localhost", port, true);
    }

    private static boolean get(Socket socket) throws IOException {
        try (socket;
                InputStream in = socket.getInputStream()) {
            socket.getOutputStream().write(REQUEST.getBytes(US_ASCII));
            return new String(in.readNBytes(4), US_ASCII).equals("HTTP");
        }
    }

    /** The listener is closed and the connection open when the agent looks at the socket table. */
    private static int serveOnce() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            System.out.println("listening on " + listener.getLocalPort() + ".");
            inbound = listener.accept();
        }
        inbound.getOutputStream().write("password=1".getBytes(US_ASCII));
        return inbound.getInputStream().read();
    }

    private static List<String> sees() {
        ClassLoader application = JdkOnly.class.getClassLoader();
        return Stream.of(
                        "org/objectweb/asm/ClassReader.class",
                        "org/slf4j/Logger.class",
                        "io/github/pqtls/PqEvidence.class",
                        "software/amazon/awssdk/global/handlers/execution.interceptors",
                        "jdk.internal.misc",
                        "sun.nio.ch")
                .filter(name -> name.contains("/")
                        ? application.getResource(name) != null
                        : Object.class.getModule().isExported(name, JdkOnly.class.getModule()))
                .toList();
    }

    private static boolean onVirtualThread(int port) throws Exception {
        FutureTask<Boolean> call = new FutureTask<>(() -> get(tls(new Socket("localhost", port), port)));
        Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, call);
        return call.get();
    }

    private static boolean record() {
        recording = new Recording();
        recording.enable("jdk.VirtualThreadPinned").withoutThreshold().withStackTrace();
        recording.start();
        return true;
    }

    private static List<String> events() throws IOException {
        recording.dump(Path.of("events.jfr"));
        return RecordingFile.readAllEvents(Path.of("events.jfr")).stream()
                .map(event -> event.getEventType().getName() + " "
                        + (event.hasField("endpoint") ? event.getString("endpoint") : event.toString())
                        + (event.hasField("group") ? " " + event.getString("group") : ""))
                .toList();
    }

    private static Object jmx() throws Exception {
        ObjectName bean = new ObjectName("io.github.pqtls:type=Evidence");
        while (!ManagementFactory.getPlatformMBeanServer().isRegistered(bean)) {
            Thread.sleep(20);
        }
        return ManagementFactory.getPlatformMBeanServer().getAttribute(bean, "ClassicalRequests") + " "
                + ManagementFactory.getPlatformMBeanServer().getAttribute(bean, "Headline");
    }
}
