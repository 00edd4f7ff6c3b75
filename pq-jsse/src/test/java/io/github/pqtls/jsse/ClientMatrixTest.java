package io.github.pqtls.jsse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.concurrent.Failures;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every client on every engine, counted on the server. CI runs it on JDK 17 and on a newer one. */
@ParameterizedClass
@MethodSource("combinations")
class ClientMatrixTest {
    @Parameter(0)
    Client client;

    @Parameter(1)
    TlsEngine engine;

    static Stream<Arguments> combinations() {
        return Stream.of(Client.values())
                .flatMap(client -> Server.engines().stream().map(engine -> Arguments.of(client, engine)));
    }

    @Test
    void aHybridServerIsReachedPostQuantumOverTheClientsBestProtocol() throws Exception {
        try (Server server = Server.hybrid()) {
            List<Handshake> reported = new CopyOnWriteArrayList<>();
            PqSslContext tls =
                    Server.client(engine).handshakeListener(reported::add).build();

            assertThat(client.get(tls, server.uri("vault.test"))).isEqualTo(Server.BODY);

            assertThat(server.requests).containsExactly("X25519MLKEM768 " + client.protocol);
            assertThat(reported).singleElement().satisfies(handshake -> {
                assertThat(handshake.group()).isEqualTo(NamedGroup.X25519_MLKEM768);
                assertThat(handshake.engine()).isEqualTo(engine);
                assertThat(handshake.toString()).startsWith("https://vault.test:" + server.port());
            });
        }
    }

    @Test
    void aClassicalServerGetsNothing() throws Exception {
        try (Server server = Server.classical()) {
            assertFails(
                    server,
                    "localhost",
                    refused(server),
                    "handshake_failure",
                    "No request was sent",
                    "a server without post-quantum TLS");
        }
    }

    @Test
    void aTls12ServerGetsNothing() throws Exception {
        try (Server server = Server.tls12()) {
            assertFails(server, "localhost", refused(server), "TLS 1.2");
        }
    }

    @Test
    void aServerWithAnotherNameGetsNothing() throws Exception {
        try (Server server = Server.hybrid()) {
            assertFails(server, "other.test", "not for the host name other.test");
        }
    }

    @Test
    void aLenientPreferenceReachesTls12() throws Exception {
        try (Server server = Server.tls12()) {
            PqSslContext tls = Server.client(engine)
                    .cipherPreference("local*", CipherPreference.preferPostQuantum())
                    .build();

            assertThat(client.get(tls, server.uri("localhost"))).isEqualTo(Server.BODY);
            assertThat(server.requests).containsExactly("X25519 " + client.protocol);
        }
    }

    /** The name has a scheme only if the client offers HTTP through ALPN. */
    private String refused(Server server) {
        return "Refused " + (client.protocol.equals("h2") ? "https://" : "") + "localhost:" + server.port();
    }

    private void assertFails(Server server, String host, String... words) {
        Throwable thrown = catchThrowable(() -> client.get(Server.client(engine).build(), server.uri(host)));

        assertThat(Failures.find(thrown, SSLHandshakeException.class))
                .as("%s", thrown)
                .hasMessageContainingAll(words);
        assertThat(server.requests).isEmpty();
        assertThat(server.plainBytes).hasValue(0);
    }
}
