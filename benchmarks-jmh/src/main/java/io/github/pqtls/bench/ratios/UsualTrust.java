package io.github.pqtls.bench.ratios;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.pqtls.bench.client.StockTls;
import io.github.pqtls.bench.server.Jvm;
import io.github.pqtls.internal.tls.Pem;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** The JDK's own CAs and one more, in files for a new JVM. Reading that many is a part of every real start. */
final class UsualTrust implements AutoCloseable {
    private static final String PASSWORD = "public-certificates";

    private final Path store;
    private final Path pem;

    UsualTrust(@Nullable Path caFile) {
        List<X509Certificate> cas = Stream.of(StockTls.trustManagers(null), StockTls.trustManagers(caFile))
                .flatMap(managers -> Stream.of(((X509TrustManager) managers[0]).getAcceptedIssuers()))
                .toList();
        try {
            store = Files.createTempFile("pqtls-bench-", ".jks");
            pem = Files.createTempFile("pqtls-bench-", ".pem");
            // JKS opens without deriving a key, as the JDK's own file does.
            KeyStore all = KeyStore.getInstance("JKS");
            all.load(null, null);
            for (X509Certificate ca : cas) {
                all.setCertificateEntry("ca" + all.size(), ca);
            }
            Files.writeString(pem, Pem.of(cas), US_ASCII);
            try (OutputStream out = Files.newOutputStream(store)) {
                all.store(out, PASSWORD.toCharArray());
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot write a trust store: " + e, e);
        }
    }

    ProcessBuilder jvm(Class<?> main, String... arguments) {
        ProcessBuilder jvm = Jvm.command(List.of(), List.of("-Djavax.net.ssl.trustStore=" + store), main, arguments);
        // The stock CRT client reads the system's file, and not the JVM's.
        jvm.environment().put("SSL_CERT_FILE", pem.toString());
        return jvm;
    }

    @Override
    public void close() {
        store.toFile().delete();
        pem.toFile().delete();
    }
}
