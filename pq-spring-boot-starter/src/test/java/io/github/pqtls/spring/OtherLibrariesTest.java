package io.github.pqtls.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.jsse.PqSslContext;
import io.netty.handler.ssl.OpenSsl;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.client.HttpClient;
import reactor.netty.tcp.SslProvider;

/** Adding the starter leaves other libraries' TLS as it was. */
class OtherLibrariesTest {
    private static final char[] PASSWORD = "test".toCharArray();

    /** BoringSSL cannot verify these keys, and Reactor Netty turns to it wherever Netty finds it. */
    @ParameterizedTest
    @CsvSource({"EC, 521, SHA512withECDSA", "Ed25519, 255, Ed25519"})
    void webClientStillReachesEveryKindOfServerKey(String algorithm, int size, String signature) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(size);
        KeyPair key = generator.generateKeyPair();
        X500Name name = new X500Name("CN=localhost");
        Instant now = Instant.now();
        X509Certificate certificate = new JcaX509CertificateConverter()
                .getCertificate(new JcaX509v3CertificateBuilder(
                                name,
                                BigInteger.ONE,
                                Date.from(now.minusSeconds(60)),
                                Date.from(now.plusSeconds(3600)),
                                name,
                                key.getPublic())
                        .build(new JcaContentSignerBuilder(signature).build(key.getPrivate())));
        HttpsServer server = serve(key, certificate);
        try {
            assertThat(PqSslContext.create().engine()).isEqualTo(TlsEngine.BORINGSSL);
            SslProvider.GenericSslContextSpec<?> tls =
                    Http11SslContextSpec.forClient().configure(builder -> builder.trustManager(certificate));
            WebClient client = WebClient.builder()
                    .clientConnector(new ReactorClientHttpConnector(HttpClient.newConnection()
                            .resolver(DefaultAddressResolverGroup.INSTANCE)
                            .secure(spec -> spec.sslContext(tls))))
                    .build();

            assertThat(client.get()
                            .uri("https://localhost:" + server.getAddress().getPort())
                            .retrieve()
                            .toBodilessEntity()
                            .block()
                            .getStatusCode()
                            .value())
                    .isEqualTo(204);
            assertThat(OpenSsl.isAvailable()).isFalse();
        } finally {
            server.stop(0);
        }
    }

    private static HttpsServer serve(KeyPair key, X509Certificate certificate) throws Exception {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("server", key.getPrivate(), PASSWORD, new X509Certificate[] {certificate});
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, PASSWORD);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
        return server;
    }
}
