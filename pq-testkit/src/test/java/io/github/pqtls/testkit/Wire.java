package io.github.pqtls.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.bouncycastle.tls.TlsClientProtocol;

/** A blocking HTTP/1.1 client over any TLS stream, which shows exactly what the endpoint sent. */
final class Wire implements AutoCloseable {
    static final int PATIENCE_MILLIS = 30_000;

    record Response(int status, Map<String, String> headers, String body) {}

    final Socket socket;
    final InputStream in;
    final OutputStream out;

    private Wire(Socket socket, InputStream in, OutputStream out) {
        this.socket = socket;
        this.in = new BufferedInputStream(in);
        this.out = out;
    }

    static Socket tcp(TestEndpoint endpoint) throws IOException {
        Socket socket = new Socket(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), endpoint.port());
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.setTcpNoDelay(true);
        return socket;
    }

    static SSLContext context(TestCa ca, KeyManager... keys) throws GeneralSecurityException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys, ca.trustManagers(), null);
        return context;
    }

    static Wire jdk(TestEndpoint endpoint, String... protocols) throws IOException, GeneralSecurityException {
        return jdk(endpoint, context(endpoint.ca()), protocols);
    }

    static Wire jdk(TestEndpoint endpoint, SSLContext context, String... protocols) throws IOException {
        SSLSocket socket =
                (SSLSocket) context.getSocketFactory().createSocket(tcp(endpoint), "localhost", endpoint.port(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        if (protocols.length > 0) {
            parameters.setProtocols(protocols);
        }
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return new Wire(socket, socket.getInputStream(), socket.getOutputStream());
    }

    static Wire bouncyCastle(TestEndpoint endpoint, BcClient client) throws IOException {
        Socket socket = tcp(endpoint);
        TlsClientProtocol protocol = new TlsClientProtocol(socket.getInputStream(), socket.getOutputStream());
        protocol.connect(client);
        return new Wire(socket, protocol.getInputStream(), protocol.getOutputStream());
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS);
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime())
                    .as("time left for the condition")
                    .isPositive();
            Thread.sleep(2);
        }
    }

    static String awsRequest(String target, String json) {
        return "POST / HTTP/1.1\r\nHost: localhost\r\nX-Amz-Target: " + target + "\r\nContent-Length: "
                + json.getBytes(UTF_8).length + "\r\n\r\n" + json;
    }

    static String randomRequest() {
        return awsRequest("TrentService.GenerateRandom", "{\"NumberOfBytes\":32}");
    }

    /** Makes one KMS call, which must succeed. */
    Response call() throws IOException {
        Response response = send(randomRequest()).response();
        assertThat(response.status()).isEqualTo(200);
        return response;
    }

    Response get(String target) throws IOException {
        return send("GET " + target + " HTTP/1.1\r\nHost: localhost\r\n\r\n").response();
    }

    Wire send(String text) throws IOException {
        out.write(text.getBytes(UTF_8));
        out.flush();
        return this;
    }

    Response head() throws IOException {
        int status = Integer.parseInt(line().substring(9, 12));
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(); !line.isEmpty(); line = line()) {
            headers.put(line.substring(0, line.indexOf(':')), line.substring(line.indexOf(':') + 2));
        }
        return new Response(status, headers, "");
    }

    Response response() throws IOException {
        Response head = head();
        return new Response(
                head.status(),
                head.headers(),
                read(Integer.parseInt(head.headers().get("Content-Length"))));
    }

    String read(int bytes) throws IOException {
        return new String(in.readNBytes(bytes), UTF_8);
    }

    private String line() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            line.write(next);
        }
        return line.toString(UTF_8).stripTrailing();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
