package io.github.pqtls.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.PqPolicyException;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.interop.Nginx.Request;
import io.github.pqtls.interop.Sdk.Style;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/** What the matrix cannot show: retries, resumption, certificate requests and the advice in a refusal. */
class HandshakesTest {
    private final List<Handshake> reported = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # engine      | server's groups                  | chosen             | ClientHellos
            CRT           | X25519MLKEM768                   | X25519MLKEM768     | 1
            CRT           | SecP256r1MLKEM768                | SecP256r1MLKEM768  | 2
            CRT           | SecP384r1MLKEM1024               | SecP384r1MLKEM1024 | 2
            CRT           | SecP256r1MLKEM768/X25519MLKEM768 | SecP256r1MLKEM768  | 2
            CRT           | secp384r1                        | secp384r1          | 2
            BORINGSSL     | X25519MLKEM768                   | X25519MLKEM768     | 1
            BORINGSSL     | secp384r1                        | secp384r1          | 2
            BOUNCY_CASTLE | X25519MLKEM768                   | X25519MLKEM768     | 1
            BOUNCY_CASTLE | SecP256r1MLKEM768                | SecP256r1MLKEM768  | 2
            BOUNCY_CASTLE | SecP384r1MLKEM1024               | SecP384r1MLKEM1024 | 2
            BOUNCY_CASTLE | SecP256r1MLKEM768/X25519MLKEM768 | SecP256r1MLKEM768  | 2
            BOUNCY_CASTLE | secp384r1                        | secp384r1          | 2
            """)
    void aHelloRetryRequestIsFollowedAndReported(TlsEngine engine, String groups, String chosen, int hellos)
            throws IOException {
        NamedGroup group = NamedGroup.fromName(chosen);
        CipherPreference preference =
                group.postQuantum() ? CipherPreference.requirePostQuantum() : CipherPreference.preferPostQuantum();
        try (Peer server = sServer(groups, "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello")) {
            assertThat(get(server, engine, preference)).isEqualTo("hello");

            List<String> trace = server.awaitEnd().lines().map(String::strip).toList();
            assertThat(trace)
                    .filteredOn(line -> line.startsWith("ClientHello,"))
                    .hasSize(hellos);
            assertThat(trace)
                    .filteredOn(line -> line.startsWith("NamedGroup:"))
                    .last()
                    .asString()
                    .contains(chosen);
            assertThat(reported)
                    .singleElement()
                    .returns(group, Handshake::group)
                    .returns(hellos == 2, Handshake::helloRetryRequest);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "ssl_session_tickets on, r",
        "ssl_session_tickets off; ssl_session_cache shared:s:1m, r",
        "ssl_session_tickets off, ."
    })
    void sessionsResumeWhereTheServerAllowsAndStayHybrid(String sessions, String reused) throws IOException {
        try (Nginx nginx = new Nginx(folder, sessions + "; keepalive_timeout 0;" + Nginx.ANSWER)) {
            Sdk.call(
                    Style.SYNC,
                    nginx.uri(),
                    nginx.ca(),
                    4,
                    http -> http.sessionResumption(true).handshakeListener(reported::add));

            List<Request> seen = nginx.stopAfter(4);
            assertThat(seen).extracting(Request::reused).containsExactly(".", reused, reused, reused);
            assertThat(seen).extracting(Request::group).containsOnly("X25519MLKEM768");
            assertThat(reported)
                    .map(handshake -> handshake.resumed() ? "r" : ".")
                    .containsExactly(".", reused, reused, reused);
            assertThat(reported).extracting(Handshake::group).containsOnly(NamedGroup.X25519_MLKEM768);
        }
    }

    @ParameterizedTest
    @MethodSource("io.github.pqtls.interop.Sdk#engines")
    void noSessionResumesByDefault(TlsEngine engine) throws IOException {
        try (Nginx nginx = new Nginx(folder, "keepalive_timeout 0;" + Nginx.ANSWER)) {
            Sdk.call(
                    Style.SYNC,
                    nginx.uri(),
                    nginx.ca(),
                    2,
                    http -> http.engine(engine).handshakeListener(reported::add));

            assertThat(nginx.stopAfter(2)).extracting(Request::reused).containsExactly(".", ".");
            assertThat(reported).extracting(Handshake::resumed).containsExactly(false, false);
        }
    }

    @ParameterizedTest
    @MethodSource("io.github.pqtls.interop.Sdk#engines")
    void anOptionalCertificateRequestIsAnsweredWithNone(TlsEngine engine) throws IOException {
        for (String version : List.of("1.3", "1.2")) {
            String optional = "ssl_verify_client optional; ssl_client_certificate ca.pem;";
            try (Nginx nginx = new Nginx(folder, optional + MatrixTest.server(version, "X25519MLKEM768/P-256"))) {
                assertThat(sClient(nginx)).contains("Acceptable client certificate CA names");

                Sdk.call(
                        Style.SYNC,
                        nginx.uri(),
                        nginx.ca(),
                        1,
                        http -> http.engine(engine).cipherPreference(CipherPreference.preferPostQuantum()));

                assertThat(nginx.stopAfter(1))
                        .singleElement()
                        .returns("NONE", Request::clientCertificate)
                        .returns(version.equals("1.3") ? "X25519MLKEM768" : "prime256v1", Request::group);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"P-256/X25519MLKEM768, secp256r1", "X25519/X25519MLKEM768, x25519"})
    void theCrtsRefusalOfAServerThatPrefersClassicalNamesEnginesThatWork(String groups, String chosen)
            throws IOException {
        try (Nginx nginx = new Nginx(folder, MatrixTest.server("1.3", groups))) {
            assertThatThrownBy(
                            () -> Sdk.call(Style.SYNC, nginx.uri(), nginx.ca(), 1, http -> http.engine(TlsEngine.CRT)))
                    .isInstanceOf(PqPolicyException.class)
                    .hasMessageContainingAll(
                            "classical group " + chosen, "cannot limit its offer", "BORINGSSL", "BOUNCY_CASTLE");

            Sdk.call(Style.SYNC, nginx.uri(), nginx.ca(), 1, http -> http.engine(TlsEngine.BORINGSSL));
            Sdk.call(Style.SYNC, nginx.uri(), nginx.ca(), 1, http -> http.engine(TlsEngine.BOUNCY_CASTLE));

            assertThat(nginx.stopAfter(2))
                    .extracting(Request::group)
                    .containsExactly("X25519MLKEM768", "X25519MLKEM768");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # server's key          | server's groups       | resuming | serves
            EC -pkeyopt group:P-521 | X25519MLKEM768        | true     | CRT
            RSA-PSS                 | X25519MLKEM768        | true     | CRT
            ED25519                 | X25519MLKEM768        | false    | BOUNCY_CASTLE
            RSA                     | SecP384r1MLKEM1024    | true     | CRT
            RSA                     | X25519/X25519MLKEM768 | false    | BORINGSSL
            """)
    void theAutomaticEngineReachesAServerThatItsFirstChoiceCannot(
            String key, String groups, boolean resuming, TlsEngine serves) throws IOException {
        TlsEngine first = resuming ? TlsEngine.BORINGSSL : TlsEngine.CRT;
        try (Nginx nginx = new Nginx(folder, MatrixTest.server("1.3", groups), key)) {
            assertThatThrownBy(() -> Sdk.call(Style.SYNC, nginx.uri(), nginx.ca(), 1, http -> http.engine(first)))
                    .isInstanceOf(PqPolicyException.class)
                    .hasMessageContaining(key.equals("RSA") ? "group" : "signature algorithms");

            for (Style style : Style.values()) {
                Sdk.call(
                        style,
                        nginx.uri(),
                        nginx.ca(),
                        1,
                        http -> http.sessionResumption(resuming).handshakeListener(reported::add));
            }

            // A JDK with the hybrid comes before BouncyCastle.
            TlsEngine next =
                    serves == TlsEngine.BOUNCY_CASTLE && Sdk.engines().contains(TlsEngine.JDK) ? TlsEngine.JDK : serves;
            assertThat(reported).extracting(Handshake::engine).containsExactly(next, next);
            assertThat(nginx.stopAfter(2)).extracting(Request::group).containsOnly(groups.replaceAll(".*/", ""));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"EC -pkeyopt group:P-521", "RSA-PSS", "ED25519"})
    void theJdkReachesServerKeysThatBoringSslCannot(String key) throws IOException {
        assumeTrue(Sdk.engines().contains(TlsEngine.JDK), "This JDK's TLS has no ML-KEM.");
        try (Nginx nginx = new Nginx(folder, MatrixTest.server("1.3", "auto"), key)) {
            Sdk.call(Style.SYNC, nginx.uri(), nginx.ca(), 1, http -> http.engine(TlsEngine.JDK));

            assertThat(nginx.stopAfter(1)).extracting(Request::group).containsExactly("X25519MLKEM768");
        }
    }

    /** Else the matrix's refusals of it would prove nothing. */
    @Test
    void theTls11ServerServesAWillingClient() throws IOException {
        try (Nginx nginx = new Nginx(folder, MatrixTest.server("1.1", "auto"))) {
            assertThat(sClient(nginx, "-tls1_1", "-cipher", "DEFAULT:@SECLEVEL=0"))
                    .contains("Protocol: TLSv1.1", "Cipher is ECDHE-RSA-");
        }
    }

    @ParameterizedTest
    @MethodSource("io.github.pqtls.interop.Sdk#engines")
    void aBodyThatEndsWithItsConnectionIsReadExceptOnTheCrt(TlsEngine engine) throws IOException {
        try (Peer server = sServer("X25519MLKEM768", "HTTP/1.0 200 OK\r\n\r\nhello")) {
            if (engine == TlsEngine.CRT) {
                assertThatThrownBy(() -> get(server, engine, CipherPreference.requirePostQuantum()))
                        .isInstanceOf(IOException.class)
                        .hasMessageContainingAll("neither Content-Length nor chunks", "BORINGSSL");
            } else {
                assertThat(get(server, engine, CipherPreference.requirePostQuantum()))
                        .isEqualTo("hello");
            }
        }
    }

    /** OpenSSL's own server, which traces one connection, gives it this answer and ends. */
    private Peer sServer(String groups, String answer) throws IOException {
        Pki pki = Pki.in(folder);
        Files.writeString(folder.resolve("answer"), answer);
        String options = "s_server -accept 127.0.0.1:0 -naccept 1 -HTTP -trace -groups %s -cert %s -key %s"
                .formatted(groups, pki.certificate().getFileName(), pki.key().getFileName());
        return new Peer(folder, Peer.OPENSSL, options.split(" "));
    }

    private String get(Peer server, TlsEngine engine, CipherPreference preference) throws IOException {
        URI uri = URI.create("https://localhost:" + server.awaitPort("ACCEPT 127.0.0.1:(\\d+)\\n") + "/answer");
        SdkHttpRequest get =
                SdkHttpRequest.builder().method(SdkHttpMethod.GET).uri(uri).build();
        try (PqHttpClient http = PqHttpClient.builder()
                        .engine(engine)
                        .cipherPreference(preference)
                        .trustedCertificates(Pki.in(folder).ca())
                        .handshakeListener(reported::add)
                        .build();
                InputStream body = http.prepareRequest(
                                HttpExecuteRequest.builder().request(get).build())
                        .call()
                        .responseBody()
                        .orElseThrow()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    private String sClient(Nginx nginx, String... options) throws IOException {
        Stream<String> connect = Stream.of(
                "s_client",
                "-connect",
                "127.0.0.1:" + nginx.uri().getPort(),
                "-CAfile",
                nginx.ca().toString());
        return Peer.run(
                folder, Peer.OPENSSL, Stream.concat(connect, Stream.of(options)).toArray(String[]::new));
    }
}
