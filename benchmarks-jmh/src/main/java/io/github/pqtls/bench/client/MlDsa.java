package io.github.pqtls.bench.client;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.PqHttpClient;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Map;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.jsse.provider.BouncyCastleJsseProvider;
import org.jspecify.annotations.Nullable;

/** The BouncyCastle engine does not offer ML-DSA by itself, and JDK 17 cannot check such a chain. */
final class MlDsa {
    private static final Map<String, String> SCHEMES = Map.of(
            "jdk.tls.client.SignatureSchemes", "mldsa65,ecdsa_secp256r1_sha256,rsa_pss_rsae_sha256,rsa_pkcs1_sha256");

    private MlDsa() {}

    static PqHttpClient build(PqHttpClient.Builder builder, @Nullable Path caFile) {
        TrustManager[] trust = trustManagers(requireNonNull(caFile));
        return StockTls.withProperties(
                SCHEMES, builder.trustedCertificates(null).tlsTrustManagersProvider(() -> trust)::build);
    }

    private static TrustManager[] trustManagers(Path caFile) {
        BouncyCastleProvider crypto = new BouncyCastleProvider();
        try (InputStream in = Files.newInputStream(caFile)) {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setCertificateEntry(
                    "ca", CertificateFactory.getInstance("X.509", crypto).generateCertificate(in));
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX", new BouncyCastleJsseProvider(crypto));
            factory.init(store);
            return factory.getTrustManagers();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("Cannot trust the CA in " + caFile + ": " + e, e);
        }
    }
}
