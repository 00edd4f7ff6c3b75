package io.github.pqtls.bench.ratios;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.gson.Gson;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.bench.client.OkHttpCaller;
import io.github.pqtls.bench.server.Address;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import io.github.pqtls.bench.server.Jvm;
import io.github.pqtls.bench.server.Server;
import io.github.pqtls.jsse.PqSslContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;

/**
 * Opens connection after connection through one {@link PqSslContext}, in a JVM of its own, and reads that JVM's native
 * memory as it goes. Nothing asks for a collection, since no application would.
 */
final class ChurnProbe {
    static final int READINGS = 40;
    private static final int HEAP_MIB = 128;
    private static final List<String> FLAGS = List.of(
            "-Xms" + HEAP_MIB + "m",
            "-Xmx" + HEAP_MIB + "m",
            "-XX:+AlwaysPreTouch",
            "-XX:+UseG1GC",
            "-XX:TieredStopAtLevel=1");

    private ChurnProbe() {}

    /** The MiB outside the heap, at equal steps. {@link #READINGS} must divide the connections. */
    static double[] measure(Server server, int connections) {
        EndpointSpec spec = new EndpointSpec();
        spec.servesBytes = true;
        spec.maxRequests = 1;
        try (Endpoint endpoint = server.open(spec)) {
            Address address = endpoint.address();
            String json = Jvm.output(
                    Jvm.command(
                            List.of(),
                            FLAGS,
                            ChurnProbe.class,
                            address.uri().toString(),
                            String.valueOf(address.caFile()),
                            "" + connections),
                    "measuring memory");
            new Claim("memory of PqSslContext", endpoint.counts())
                    .group(NamedGroup.X25519_MLKEM768)
                    .newConnections(connections, connections);
            return new Gson().fromJson(json, double[].class);
        }
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Jvm.exitWithParent();
        Address address = new Address(URI.create(arguments[0]), Path.of(arguments[1]), "");
        int step = Integer.parseInt(arguments[2]) / READINGS;
        PqSslContext tls = PqSslContext.builder()
                .engine(TlsEngine.BORINGSSL)
                .trustedCertificates(address.caFile())
                .build();
        HttpClient jdk = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(tls.sslContext())
                .build();
        HttpRequest request = HttpRequest.newBuilder(address.uri().resolve("/" + OkHttpCaller.BYTES))
                .build();
        double[] mebibytes = new double[READINGS];
        try (OkHttpCaller okHttp = OkHttpCaller.on(tls, address)) {
            for (int i = 0; i < READINGS * step; i++) {
                switch (i % 3) {
                    case 0 -> okHttp.call();
                    case 1 -> jdk.send(request, HttpResponse.BodyHandlers.discarding());
                    default -> abandon(tls, address.uri());
                }
                if ((i + 1) % step == 0) {
                    mebibytes[i / step] = MemoryProbe.residentBytes() / 1048576.0 - HEAP_MIB;
                }
            }
        }
        System.out.println(new Gson().toJson(mebibytes));
        System.exit(0);
    }

    /** Closes the socket under the TLS, so that only the garbage collector can tell that the connection is over. */
    private static void abandon(PqSslContext tls, URI uri) throws IOException {
        try (Socket plain = new Socket(Proxy.NO_PROXY)) {
            plain.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), uri.getPort()));
            plain.setTcpNoDelay(true);
            Socket secure = tls.sslContext().getSocketFactory().createSocket(plain, uri.getHost(), uri.getPort(), true);
            secure.getOutputStream().write("GET /1 HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII));
            if (secure.getInputStream().read() < 0) {
                throw new IOException("The server did not answer.");
            }
        }
    }
}
