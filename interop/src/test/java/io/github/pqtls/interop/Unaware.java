package io.github.pqtls.interop;

import java.net.Proxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.Security;
import java.sql.DriverManager;
import java.time.Duration;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.jsse.provider.BouncyCastleJsseProvider;

/** An application that knows nothing of pq-tls. It calls each URL with the JVM's own settings, and prints how that went. */
final class Unaware {
    private Unaware() {}

    @SuppressWarnings("removal")
    public static void main(String[] arguments) throws Exception {
        String way = System.getProperty("way", "");
        if (way.equals("own TLS")) {
            Security.addProvider(new BouncyCastleProvider());
            Security.insertProviderAt(new BouncyCastleJsseProvider(), 1);
        } else if (way.equals("own algorithms")) {
            Security.insertProviderAt(new BouncyCastleProvider(), 1);
        }
        if (way.equals("managed")) {
            System.setSecurityManager(new SecurityManager() {
                @Override
                public void checkPermission(java.security.Permission asked) {
                    if (asked.getName().startsWith("insertProvider")) {
                        throw new SecurityException(asked.toString());
                    }
                }
            });
        }
        if (System.getProperty("disabled") != null) {
            Security.setProperty("jdk.tls.disabledAlgorithms", System.getProperty("disabled"));
        }
        for (String url : arguments) {
            try {
                call(url, way);
                System.out.println("Outcome: worked");
            } catch (Exception e) {
                System.out.println("Outcome: " + e.getClass().getSimpleName());
                System.out.println("Because: " + e);
            }
        }
        System.out.println("Provider: " + SSLContext.getDefault().getProvider().getName());
        System.exit(0);
    }

    private static void call(String url, String way) throws Exception {
        if (url.startsWith("jdbc:")) {
            DriverManager.getConnection(url).close();
        } else if (way.equals("engine")) {
            HttpClient.newBuilder()
                    .connectTimeout(Duration.ofSeconds(3))
                    .build()
                    .send(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.discarding());
        } else {
            HttpsURLConnection connection =
                    (HttpsURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
            connection.setReadTimeout(Integer.getInteger("timeout", 30_000));
            if (way.equals("by name")) {
                SSLContext named = SSLContext.getInstance("TLS", "SunJSSE");
                named.init(null, null, null);
                connection.setSSLSocketFactory(named.getSocketFactory());
            }
            connection.getInputStream().close();
        }
    }
}
