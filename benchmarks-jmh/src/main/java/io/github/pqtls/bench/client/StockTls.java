package io.github.pqtls.bench.client;

import io.github.pqtls.NamedGroup;
import io.netty.handler.ssl.OpenSsl;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The JVM-wide settings that the stock clients need, having no options for them. */
public final class StockTls {
    private static final String GROUPS = "jdk.tls.namedGroups";
    private static final String STORE = "javax.net.ssl.trustStore";
    private static final String PASSWORD = "public-certificates";
    private static boolean groupsSet;

    private StockTls() {}

    /**
     * Gives Netty's BoringSSL {@code -Djdk.tls.namedGroups=X25519MLKEM768}. On the command line that would break the
     * JDK's own TLS, and so the peers that share this JVM. Each reads the property once, so the JDK goes first.
     */
    static synchronized void setNettyGroups() {
        if (groupsSet) {
            return;
        }
        groupsSet = true;
        try {
            SSLEngine jdk = SSLContext.getDefault().createSSLEngine();
            jdk.setUseClientMode(true);
            jdk.wrap(
                    ByteBuffer.allocate(0), ByteBuffer.allocate(jdk.getSession().getPacketBufferSize()));
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("The JDK's TLS does not start: " + e, e);
        }
        withProperties(Map.of(GROUPS, NamedGroup.X25519_MLKEM768.ianaName()), OpenSsl::isAvailable);
    }

    public static TrustManager[] trustManagers(@Nullable Path caFile) {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(caFile == null ? null : keyStore(caFile));
            return factory.getTrustManagers();
        } catch (GeneralSecurityException | IOException e) {
            throw unreadable(caFile, e);
        }
    }

    /** Builds a client while {@code javax.net.ssl.trustStore} names a store with this CA. */
    static <T> T withTrustStore(@Nullable Path caFile, Supplier<T> build) {
        if (caFile == null) {
            return build.get();
        }
        try {
            Path store = Files.createTempFile("pqtls-bench-", ".p12");
            try {
                try (OutputStream out = Files.newOutputStream(store)) {
                    keyStore(caFile).store(out, PASSWORD.toCharArray());
                }
                return withProperties(
                        Map.of(STORE, store.toString(), STORE + "Password", PASSWORD, STORE + "Type", "PKCS12"), build);
            } finally {
                Files.delete(store);
            }
        } catch (GeneralSecurityException | IOException e) {
            throw unreadable(caFile, e);
        }
    }

    static synchronized <T> T withProperties(Map<String, String> values, Supplier<T> action) {
        Properties before = (Properties) System.getProperties().clone();
        values.forEach(System::setProperty);
        try {
            return action.get();
        } finally {
            for (String name : values.keySet()) {
                if (before.containsKey(name)) {
                    System.setProperty(name, before.getProperty(name));
                } else {
                    System.clearProperty(name);
                }
            }
        }
    }

    private static KeyStore keyStore(Path caFile) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        try (InputStream in = Files.newInputStream(caFile)) {
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry("ca" + store.size(), certificate);
            }
        }
        return store;
    }

    private static IllegalArgumentException unreadable(@Nullable Path caFile, Exception cause) {
        return new IllegalArgumentException(
                "Cannot trust the CA in " + caFile + " (" + cause + "). Give a PEM or DER file.", cause);
    }
}
