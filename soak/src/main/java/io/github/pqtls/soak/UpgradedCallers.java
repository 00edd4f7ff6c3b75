package io.github.pqtls.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** The client's JVM under the agent's upgrade: three clients that know nothing of pq-tls share the threads. */
final class UpgradedCallers {
    private static final int ATTEMPTS = 4;
    private static final int TIMEOUT_MILLIS = 2000;

    private final URI uri;
    private final HttpClient jdk =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private final OkHttpClient okHttp = new OkHttpClient.Builder()
            .proxy(Proxy.NO_PROXY)
            .connectionPool(new ConnectionPool(32, 1, TimeUnit.MINUTES))
            .build();

    private UpgradedCallers(URI uri) {
        this.uri = uri;
    }

    /** The arguments are those of {@link Callers}. */
    public static void main(String[] arguments) throws Exception {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        try (InputStream ca = Files.newInputStream(Path.of(arguments[2]))) {
            trusted.setCertificateEntry(
                    "ca", CertificateFactory.getInstance("X.509").generateCertificate(ca));
        }
        Path store = Files.createTempFile("soak-trust", ".p12");
        store.toFile().deleteOnExit();
        try (OutputStream out = Files.newOutputStream(store)) {
            trusted.store(out, "soak".toCharArray());
        }
        System.setProperty("javax.net.ssl.trustStore", store.toString());
        System.setProperty("javax.net.ssl.trustStorePassword", "soak");
        System.setProperty("http.maxConnections", "32");

        Checks checks = new Checks();
        new Load(Integer.parseInt(arguments[3]), new UpgradedCallers(URI.create(arguments[1]))::call).run(checks);
        System.exit(checks.passed() ? 0 : 1);
    }

    /** It tries again as the SDK would. */
    private String call(int id, int thread) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        String mark = "\"call " + id + " ".repeat(random.nextInt(2000)) + "\"";
        boolean cancel = random.nextInt(Load.CANCEL_ONE_IN) == 0;
        for (int i = 0; i < (cancel ? 1 : ATTEMPTS); i++) {
            try {
                String answer =
                        post(id % 3, "{\"Plaintext\":" + mark + "}", cancel ? 1 + random.nextInt(5) : TIMEOUT_MILLIS);
                if (answer != null) {
                    return answer.equals("{\"CiphertextBlob\":" + mark + "}") ? "answered" : "MIXED UP";
                }
            } catch (IOException | ExecutionException | InterruptedException | TimeoutException e) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(50 << i)));
            }
        }
        return cancel ? "cancelled" : "failed";
    }

    /** Null for any status but 200. */
    private @Nullable String post(int client, String body, int millis)
            throws IOException, ExecutionException, InterruptedException, TimeoutException {
        if (client == 0) {
            HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
            connection.setReadTimeout(millis);
            connection.setDoOutput(true);
            connection.getOutputStream().write(body.getBytes(UTF_8));
            boolean served = connection.getResponseCode() == 200;
            try (InputStream in = served ? connection.getInputStream() : connection.getErrorStream()) {
                byte[] answer = in == null ? new byte[0] : in.readAllBytes();
                // This client takes a body that was cut short for a whole one.
                return served && answer.length == connection.getContentLength() ? new String(answer, UTF_8) : null;
            }
        }
        if (client == 1) {
            okhttp3.Call call = okHttp.newCall(new Request.Builder()
                    .url(uri.toString())
                    .post(RequestBody.create(body.getBytes(UTF_8)))
                    .build());
            call.timeout().timeout(millis, TimeUnit.MILLISECONDS);
            try (Response response = call.execute()) {
                return response.code() == 200 ? response.body().string() : null;
            }
        }
        CompletableFuture<HttpResponse<String>> sent = jdk.sendAsync(
                HttpRequest.newBuilder(uri)
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        try {
            HttpResponse<String> response = sent.get(millis, TimeUnit.MILLISECONDS);
            return response.statusCode() == 200 ? response.body() : null;
        } finally {
            sent.cancel(true);
        }
    }
}
