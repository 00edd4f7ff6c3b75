package io.github.pqtls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.Keys;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Rare client keys, and none, on the JDK's server, for which a certificate is optional. */
class ClientKeyKindsTest {
    private static final TestCa CA = TestCa.create();

    private final List<String> seen = new CopyOnWriteArrayList<>();
    private final AtomicReference<KeyManager[]> current = new AtomicReference<>();
    private KeyPair issuer;
    private HttpsServer server;

    @BeforeEach
    void start() throws Exception {
        issuer = KeyPairGenerator.getInstance("EC").generateKeyPair();
        KeyStore store = emptyStore();
        store.setCertificateEntry("ca", certificate("ca", issuer));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(CA.issue(KeyType.EC_P256, "localhost").keyManagers(), trust.getTrustManagers(), null);
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(context) {
            @Override
            public void configure(HttpsParameters connection) {
                SSLParameters parameters = context.getDefaultSSLParameters();
                parameters.setWantClientAuth(true);
                connection.setSSLParameters(parameters);
            }
        });
        server.createContext("/", exchange -> {
            try {
                seen.add(((HttpsExchange) exchange)
                        .getSSLSession()
                        .getPeerPrincipal()
                        .getName());
            } catch (SSLPeerUnverifiedException e) {
                seen.add("nobody");
            }
            exchange.getResponseHeaders().add("Connection", "close");
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void boringSslSignsWithEd25519() throws Exception {
        hold("Ed25519");
        try (Driver driver = client(TlsEngine.BORINGSSL)) {
            driver.get("/");
        }

        assertThat(seen).containsExactly("CN=Ed25519");
    }

    @Test
    void aFirstCertificateThatComesLateIsSentAtOnce() throws Exception {
        hold();
        try (Driver driver = client(TlsEngine.BORINGSSL)) {
            driver.get("/");
            driver.get("/");
            hold("EC");
            driver.get("/");

            assertThat(driver.handshakes).map(Handshake::resumed).containsExactly(false, true, false);
        }
        assertThat(seen).containsExactly("nobody", "nobody", "CN=EC");
    }

    @Test
    void aRenewalToAKeyThatTheEngineLacksMovesToAnotherEngineOrSaysSo() throws Exception {
        hold("EC");
        try (Driver named = client(TlsEngine.BORINGSSL);
                Driver automatic = client(null)) {
            hold("RSASSA-PSS");

            assertThatThrownBy(() -> named.get("/"))
                    .hasMessageContaining("BoringSSL cannot sign with the client's RSASSA-PSS key of CN=RSASSA-PSS");
            automatic.get("/");
        }
        assertThat(seen).containsExactly("CN=RSASSA-PSS");
    }

    private Driver client(TlsEngine engine) {
        return new Driver(
                Flavor.BORINGSSL_SYNC,
                URI.create("https://localhost:" + server.getAddress().getPort()),
                o -> o.engine(engine)
                        .sessionResumption(engine == null ? null : true)
                        .cipherPreference(CipherPreference.preferPostQuantum())
                        .tlsTrustManagersProvider(CA::trustManagers)
                        .tlsKeyManagersProvider(() -> Keys.following(current::get)));
    }

    private void hold(String... algorithms) throws Exception {
        KeyStore store = emptyStore();
        for (String algorithm : algorithms) {
            KeyPair key = KeyPairGenerator.getInstance(algorithm).generateKeyPair();
            store.setKeyEntry("key", key.getPrivate(), new char[0], new Certificate[] {certificate(algorithm, key)});
        }
        KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
        factory.init(store, new char[0]);
        current.set(factory.getKeyManagers());
    }

    private static KeyStore emptyStore() throws Exception {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    private Certificate certificate(String name, KeyPair subject) throws Exception {
        Instant now = Instant.now();
        return new JcaX509CertificateConverter()
                .getCertificate(new JcaX509v3CertificateBuilder(
                                new X500Name("CN=ca"),
                                BigInteger.ONE,
                                Date.from(now.minusSeconds(60)),
                                Date.from(now.plusSeconds(3600)),
                                new X500Name("CN=" + name),
                                subject.getPublic())
                        .addExtension(Extension.basicConstraints, true, new BasicConstraints(name.equals("ca")))
                        .build(new JcaContentSignerBuilder("SHA256withECDSA").build(issuer.getPrivate())));
    }
}
