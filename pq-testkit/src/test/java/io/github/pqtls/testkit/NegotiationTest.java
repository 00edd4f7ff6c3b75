package io.github.pqtls.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.bouncycastle.tls.NamedGroup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NegotiationTest {
    @ParameterizedTest
    @CsvSource({
        "X25519MLKEM768, 4588, true",
        "SecP256r1MLKEM768, 4587, true",
        "SecP384r1MLKEM1024, 4589, true",
        "MLKEM1024, 514, true",
        "x25519, 29, false",
        "secp256r1, 23, false",
        "secp384r1, 24, false"
    })
    void servesEachGroupWithAndWithoutARetry(String name, int code, boolean postQuantum) throws Exception {
        try (TestEndpoint endpoint =
                TestEndpoint.builder().groups(name.toUpperCase(Locale.ROOT)).start()) {
            for (BcClient client :
                    List.of(new BcClient(endpoint.ca(), code), new BcClient(endpoint.ca(), NamedGroup.x448, code))) {
                try (Wire wire = Wire.bouncyCastle(endpoint, client)) {
                    wire.call();
                }
                assertThat(client.negotiatedGroup()).isEqualTo(code);
            }
            assertThat(endpoint.connections()).allSatisfy(connection -> {
                assertThat(connection.group()).isEqualTo(name);
                assertThat(connection.postQuantum()).isEqualTo(postQuantum);
                assertThat(connection.tlsVersion()).isEqualTo("TLSv1.3");
                assertThat(connection.cipherSuite()).matches("TLS_(AES|CHACHA20)_.*");
                assertThat(connection.serverName()).contains("localhost");
                assertThat(connection.clientCertificate()).isEmpty();
            });
            assertThat(endpoint.connections())
                    .extracting(ServerConnection::helloRetryRequest)
                    .containsExactly(false, true);
            assertThat(endpoint.counts().requestsByGroup()).containsExactly(entry(name, 2L));
            assertThat(endpoint.counts().helloRetries()).isEqualTo(1);
        }
    }

    @Test
    void servesTheKyberDraft() throws Exception {
        try (TestEndpoint endpoint =
                        TestEndpoint.builder().groups("X25519Kyber768Draft00").start();
                BoringClient client = new BoringClient(endpoint, "X25519Kyber768Draft00")) {
            assertThat(client.call().group()).isEqualTo("X25519Kyber768Draft00");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "X25519MLKEM768 x25519, 29 4588, X25519MLKEM768, true",
        "x25519 X25519MLKEM768, 4588 29, x25519, true",
        "SecP256r1MLKEM768 X25519MLKEM768, 4588 4587, SecP256r1MLKEM768, true",
        "x25519 secp256r1, 23 29, secp256r1, false",
        "x25519 secp256r1, 4588 23 29, x25519, true"
    })
    void theServersOrderDecidesExceptBetweenClassicalGroups(String server, String offer, String chosen, boolean retry)
            throws Exception {
        Integer[] codes = Stream.of(offer.split(" ")).map(Integer::valueOf).toArray(Integer[]::new);
        try (TestEndpoint endpoint =
                        TestEndpoint.builder().groups(server.split(" ")).start();
                Wire wire = Wire.bouncyCastle(endpoint, new BcClient(endpoint.ca(), codes))) {
            wire.call();
            assertThat(endpoint.connections().get(0).group()).isEqualTo(chosen);
            assertThat(endpoint.connections().get(0).helloRetryRequest()).isEqualTo(retry);
        }
    }

    @Test
    void namesTheOfferedGroups() throws Exception {
        try (TestEndpoint endpoint = TestEndpoint.start();
                Wire wire = Wire.bouncyCastle(
                        endpoint, new BcClient(endpoint.ca(), 29, 0x0a0a, 0x6399, 25, 30, 256, 513, 0xfe01))) {
            wire.call();
            assertThat(endpoint.connections().get(0).offeredGroups())
                    .containsExactly(
                            "x25519",
                            "0x0a0a",
                            "X25519Kyber768Draft00",
                            "secp521r1",
                            "x448",
                            "ffdhe2048",
                            "MLKEM768",
                            "0xfe01");
        }
    }

    @Test
    void noCommonGroupIsAHandshakeFailure() throws Exception {
        try (TestEndpoint endpoint = TestEndpoint.builder().groups("x25519").start()) {
            assertThatThrownBy(
                            () -> Wire.bouncyCastle(endpoint, new BcClient(endpoint.ca(), NamedGroup.X25519MLKEM768)))
                    .hasMessageContaining("handshake_failure");
            assertThat(endpoint.counts().accepted()).isEqualTo(1);
            assertThat(endpoint.counts().handshakes()).isZero();
            assertThat(endpoint.connections()).isEmpty();
        }
    }

    @Test
    void aTls12ServerServesTls12AndRefusesATls13OnlyClient() throws Exception {
        try (TestEndpoint endpoint = TestEndpoint.builder().tls12Only().start();
                BoringClient client = new BoringClient(endpoint, "X25519MLKEM768", "x25519")) {
            ServerConnection connection = client.call();
            assertThat(connection.tlsVersion()).isEqualTo("TLSv1.2");
            assertThat(connection.group()).isEqualTo("x25519");
            assertThat(connection.cipherSuite()).isEqualTo("TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256");
            assertThatThrownBy(() -> Wire.jdk(endpoint, "TLSv1.3")).hasMessageContaining("protocol_version");
        }
    }

    @Test
    void ticketsResumeAcrossTheFleetUntilTheKeysRotate() throws Exception {
        try (TestEndpoint endpoint = TestEndpoint.builder().classicalEvery(3).start();
                BoringClient client = new BoringClient(endpoint, "X25519MLKEM768", "x25519")) {
            for (int i = 0; i < 4; i++) {
                client.call();
            }
            endpoint.rotateTicketKeys();
            client.call();
            // The first client may still pick a spare ticket from before the rotation.
            try (BoringClient fresh = new BoringClient(endpoint, "X25519MLKEM768", "x25519")) {
                fresh.call();
                fresh.call();
            }
            assertThat(endpoint.connections())
                    .extracting(ServerConnection::resumed)
                    .containsExactly(false, true, true, true, false, false, true);
            assertThat(endpoint.connections())
                    .extracting(ServerConnection::postQuantum)
                    .containsExactly(true, true, false, true, true, false, true);
            assertThat(endpoint.counts().resumed()).isEqualTo(4);
        }
    }

    @ParameterizedTest
    @CsvSource({"TLSv1.3, true", "TLSv1.3, false", "TLSv1.2, true", "TLSv1.2, false"})
    void resumesOnlyWithTickets(String version, boolean tickets) throws Exception {
        try (TestEndpoint endpoint =
                TestEndpoint.builder().sessionTickets(tickets).start()) {
            SSLContext context = Wire.context(endpoint.ca());
            for (int i = 0; i < 2; i++) {
                try (Wire wire = Wire.jdk(endpoint, context, version)) {
                    wire.call();
                }
            }
            assertThat(endpoint.connections())
                    .extracting(ServerConnection::resumed)
                    .containsExactly(false, tickets);
            assertThat(endpoint.connections())
                    .extracting(ServerConnection::tlsVersion)
                    .containsOnly(version);
        }
    }

    @Test
    void aConnectionWithNoRequestGetsATicket() throws Exception {
        try (TestEndpoint endpoint = TestEndpoint.start()) {
            SSLContext context = Wire.context(endpoint.ca());
            try (Wire wire = Wire.jdk(endpoint, context)) {
                Wire.await(() -> endpoint.counts().handshakes() == 1);
                endpoint.closeConnections();
                assertThat(wire.in.read()).isEqualTo(-1);
            }
            try (Wire wire = Wire.jdk(endpoint, context)) {
                wire.call();
            }
            assertThat(endpoint.counts().resumed()).isEqualTo(1);
        }
    }

    @Test
    void plainHttpGetsAnAlertAndIsNoRequest() throws Exception {
        try (TestEndpoint endpoint = TestEndpoint.start();
                Socket socket = Wire.tcp(endpoint)) {
            socket.getOutputStream().write(Wire.randomRequest().getBytes(UTF_8));
            assertThat(socket.getInputStream().readNBytes(7)).containsExactly(21, 3, 3, 0, 2, 2, 10);
            assertThat(endpoint.counts().requests()).isZero();
        }
    }
}
