package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.text.Dialect;
import io.github.pqtls.internal.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Whom the client trusts.
 *
 * @param custom whether the manager is the user's own code, which a list of certificates cannot stand in for
 * @param observer is shown each server's chain before it is checked
 */
public record Trust(
        X509TrustManager manager, boolean custom, Dialect dialect, Consumer<List<X509Certificate>> observer) {
    public Trust(X509TrustManager manager, boolean custom) {
        this(manager, custom, Dialect.JAVA, chain -> {});
    }

    public Trust observedBy(Consumer<List<X509Certificate>> next) {
        return new Trust(manager, custom, dialect, next);
    }

    public Trust in(Dialect other) {
        return new Trust(manager, custom, other, observer);
    }

    int version() {
        return manager instanceof ChangingTrust changing ? changing.version() : 0;
    }

    String remedy() {
        return manager instanceof ChangingTrust changing ? changing.remedy() : dialect.nameTheCa();
    }

    public boolean hasMlDsaCa() {
        X509Certificate[] issuers = manager.getAcceptedIssuers();
        return issuers != null
                && Stream.of(issuers)
                        .anyMatch(ca ->
                                Certificates.algorithmOf(ca.getPublicKey()).postQuantum());
    }

    public static Trust fromFile(Path file, char @Nullable [] password) {
        return new Trust(anchoredAt(CertificateFile.read(file, password)), false);
    }

    public static Trust fromJvm() {
        String remedy = " Check the javax.net.ssl.trustStore properties, or set trustedCertificates(...).";
        String store = System.getProperty("javax.net.ssl.trustStore", "");
        // The JDK would fall back to its own CAs without a word.
        if (!store.isEmpty() && !store.equals("NONE") && !Files.isReadable(Path.of(store))) {
            throw new IllegalArgumentException("The trust store " + store + " cannot be read." + remedy);
        }
        try {
            X509TrustManager manager = jdkManager(null);
            if (manager.getAcceptedIssuers().length == 0) {
                throw new IllegalArgumentException("The JVM's trust store holds no certificate; a PKCS12 file looks "
                        + "so when its password is missing." + remedy);
            }
            return new Trust(manager, false);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException(
                    "The JVM's trust store cannot be loaded: " + Text.reason(e) + "." + remedy, e);
        }
    }

    public static Trust fromManagers(TrustManager @Nullable [] managers, String option) {
        for (TrustManager manager : managers == null ? new TrustManager[0] : managers) {
            if (manager instanceof X509TrustManager x509) {
                return new Trust(x509, true);
            }
        }
        throw new IllegalArgumentException(
                option + " gave no X509TrustManager. Give one, or use trustedCertificates(...).");
    }

    /** The JDK's trust manager, trusting exactly these certificates. */
    public static X509ExtendedTrustManager anchoredAt(List<X509Certificate> anchors) {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (int i = 0; i < anchors.size(); i++) {
                store.setCertificateEntry("ca" + i, anchors.get(i));
            }
            return jdkManager(store);
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("This JVM cannot create a trust manager: " + Text.reason(e), e);
        }
    }

    private static X509ExtendedTrustManager jdkManager(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        for (TrustManager manager : factory.getTrustManagers()) {
            if (manager instanceof X509ExtendedTrustManager extended) {
                return extended;
            }
        }
        throw new GeneralSecurityException(factory.getProvider() + " has no trust manager that verifies host names");
    }
}
