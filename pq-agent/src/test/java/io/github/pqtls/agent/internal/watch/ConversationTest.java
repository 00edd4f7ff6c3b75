package io.github.pqtls.agent.internal.watch;

import static io.github.pqtls.agent.internal.watch.Flights.ALERT;
import static io.github.pqtls.agent.internal.watch.Flights.CONNECT;
import static io.github.pqtls.agent.internal.watch.Flights.FINISHED;
import static io.github.pqtls.agent.internal.watch.Flights.HYBRID;
import static io.github.pqtls.agent.internal.watch.Flights.PRELUDES;
import static io.github.pqtls.agent.internal.watch.Flights.X25519;
import static io.github.pqtls.agent.internal.watch.Flights.clientHello;
import static io.github.pqtls.agent.internal.watch.Flights.hex;
import static io.github.pqtls.agent.internal.watch.Flights.serverHello;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.PqEvidence;
import io.github.pqtls.internal.policy.Peer;
import io.github.pqtls.internal.policy.RefusalException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversationTest {
    private static final String OFFERS = ">" + clientHello(null, HYBRID, X25519);
    private static final String DOES_NOT_OFFER = ">" + clientHello(null, X25519);
    private static final List<String> HYBRID_TLS = List.of(OFFERS, "<" + serverHello(HYBRID), ">" + FINISHED);
    private static final List<String> CLASSICAL_TLS = List.of(OFFERS, "<" + serverHello(X25519), ">" + FINISHED);

    private final Script watching = new Script("warn", "");
    private final Script refusing = new Script("refuse", "lenient.test=prefer");

    static List<String> join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    @Test
    void eachLibraryThatCallsAnEndpointIsWarnedOfOnce() {
        Script script = new Script("warn", "");
        for (String library : List.of("okhttp3", "org.apache.hc", "okhttp3")) {
            script.policy.plain(Peer.of(script.address, library), false);
        }

        assertThat(script.warnings)
                .satisfiesExactly(
                        first -> assertThat(first).contains("opened by okhttp3"),
                        second -> assertThat(second).contains("opened by org.apache.hc"));
    }

    @Provide
    Arbitrary<List<String>> preludes() {
        return Arbitraries.of(PRELUDES.keySet().stream()
                .sorted(Comparator.comparing(Object::toString))
                .toList());
    }

    @Property(tries = 600, seed = "20261229")
    void afterAnyPreludeAndHoweverTheBytesAreSplitThereIsOneTrueRow(
            @ForAll("preludes") List<String> prelude,
            @ForAll @IntRange(min = 1, max = 80) int largestPiece,
            @ForAll long seed)
            throws Exception {
        String endpoint = PRELUDES.get(prelude);
        Map<List<String>, String> endings = Map.of(
                HYBRID_TLS,
                "POST_QUANTUM " + endpoint + " X25519MLKEM768",
                CLASSICAL_TLS,
                "CLASSICAL " + endpoint + " x25519 SERVER",
                List.of(">password=hunter2"),
                "PLAINTEXT " + endpoint + " NO_TLS");
        for (var ending : endings.entrySet()) {
            Script script = new Script("off", "");
            Random sizes = new Random(seed);
            script.pieceSize = () -> 1 + sizes.nextInt(largestPiece);

            Conversation conversation = script.play(join(prelude, ending.getKey()));

            assertThat(script.rows()).containsExactly(ending.getValue());
            conversation.settle();
            assertThat(script.rows()).hasSize(1);
        }
    }

    @Property(tries = 100, seed = "20261229")
    void afterAnyPreludeAClassicalAnswerIsRefusedBeforeTheClientSeesIt(@ForAll("preludes") List<String> prelude) {
        Script script = new Script("refuse", "");
        String host = PRELUDES.get(prelude).replaceFirst(":.*", "");

        assertThatThrownBy(() -> script.play(join(prelude, CLASSICAL_TLS.subList(0, 2))))
                .isInstanceOf(RefusalException.class)
                .hasMessageContainingAll(PRELUDES.get(prelude), "x25519", host + "=prefer to pqtls.hostPreferences");
    }

    @Test
    void theRemedyFitsWhoeverLacksTheHybrid() throws Exception {
        watching.play(DOES_NOT_OFFER, "<" + serverHello(X25519), ">" + FINISHED);
        watching.play(DOES_NOT_OFFER, "<" + Flights.tls12(false), ">" + FINISHED);
        watching.play(OFFERS, "<" + Flights.tls12(true), "<" + FINISHED);
        watching.play(OFFERS, "<" + Flights.helloRetry(HYBRID), OFFERS, "<" + serverHello(HYBRID), ">" + FINISHED);
        watching.play(OFFERS, "<" + serverHello(0x7777), ">" + FINISHED);

        assertThat(watching.rows())
                .containsExactlyInAnyOrder(
                        "CLASSICAL db.test:5432 x25519 CLIENT",
                        "CLASSICAL db.test:5432 x25519 CLIENT_AND_SERVER",
                        "CLASSICAL db.test:5432 none SERVER",
                        "POST_QUANTUM db.test:5432 X25519MLKEM768",
                        "UNCOVERED db.test:5432 0x7777 UNREADABLE");
        assertThat(watching.warnings).singleElement().asString().contains("db.test:5432 (opened by library)");
    }

    @Test
    void aConnectionThatCarriesNoDataIsLeftOut() throws Exception {
        watching.play().settle();
        watching.play(OFFERS, "<" + Flights.record(21, "\2\50")).settle();
        watching.play(OFFERS, "<" + serverHello(X25519) + FINISHED, ">" + ALERT).settle();
        watching.play(CONNECT, "<HTTP/1.1 407 No\r\n\r\n").settle();

        assertThat(watching.rows()).isEmpty();
    }

    @Test
    void whateverTravelsWithoutTlsIsReportedAndNeverStopped() throws Exception {
        refusing.play("<a feed that nobody answers").settle();
        refusing.play("<" + "x".repeat(2000));
        refusing.play(">ping", "<pong");
        refusing.play(">" + hex("0000000804d2162f"), "<N").settle();
        refusing.play().sentUnseen();
        refusing.play(OFFERS, "<" + Flights.record(21, "\2\50"), ">GET / HTTP/1.1");

        assertThat(refusing.rows()).hasSize(6).containsOnly("PLAINTEXT db.test:5432 NO_TLS");
    }

    @Test
    void tlsAfterDataDoesNotExcuseTheDataAndIsStillJudged() throws Exception {
        watching.play(join(List.of(">AUTH secret\r\n", "<OK\r\n"), HYBRID_TLS));

        assertThat(watching.rows())
                .containsExactly("PLAINTEXT db.test:5432 NO_TLS", "POST_QUANTUM db.test:5432 X25519MLKEM768");
        assertThatThrownBy(() -> refusing.play(join(List.of(">AUTH secret\r\n"), CLASSICAL_TLS)))
                .isInstanceOf(RefusalException.class);
    }

    @Test
    void whatAClientDoesAfterItHasEndedTlsIsJudgedAnew() throws Exception {
        List<String> ended = join(HYBRID_TLS, List.of(">" + ALERT));
        watching.play(join(ended, List.of(">password=1")));
        watching.play(join(ended, CLASSICAL_TLS));

        assertThat(watching.rows())
                .map(row -> row.replaceFirst(" .*", ""))
                .containsExactly("PLAINTEXT", "CLASSICAL", "POST_QUANTUM", "POST_QUANTUM");
        assertThatThrownBy(() -> refusing.play(join(ended, CLASSICAL_TLS))).isInstanceOf(RefusalException.class);
    }

    @Test
    void aRenegotiationIsNoNewConnection() throws Exception {
        watching.play(
                OFFERS, "<" + Flights.tls12(false), ">" + FINISHED, ">" + Flights.record(22, "encrypted") + FINISHED);

        assertThat(watching.rows()).containsExactly("CLASSICAL db.test:5432 x25519 SERVER");
    }

    @Test
    void whatCannotBeReadIsNotCoveredOrRefused() throws Exception {
        for (List<String> steps : List.of(
                List.of(OFFERS, ">" + FINISHED),
                List.of(OFFERS, "<" + Flights.record(22, "\2\0\0\1x"), ">" + FINISHED),
                List.of(">" + hex("1201002f00000100")))) {
            watching.play(steps);
            assertThatThrownBy(() -> refusing.play(steps)).hasMessageContaining("cannot be read");
        }
        assertThat(watching.rows()).hasSize(3).containsOnly("UNCOVERED db.test:5432 UNREADABLE");
    }

    @Test
    void aLenientHostKeepsWhatOurOwnClientsWouldNotHaveAndEachOfItsNamesHasASay() throws Exception {
        refusing.address = InetSocketAddress.createUnresolved("lenient.test", 443);
        refusing.play(DOES_NOT_OFFER, "<" + Flights.tls12(true), ">" + FINISHED);
        refusing.play(DOES_NOT_OFFER, "<" + serverHello(0x1E), ">" + FINISHED);
        assertThatThrownBy(() -> refusing.play(">" + clientHello("strict.test", X25519), "<" + serverHello(X25519)))
                .hasMessageContaining("strict.test=prefer");

        refusing.address = new InetSocketAddress(InetAddress.getByAddress(new byte[] {10, 0, 0, 1}), 8443);
        refusing.play(">" + clientHello("lenient.test", X25519), "<" + serverHello(X25519), ">" + FINISHED);

        assertThat(refusing.rows())
                .contains(
                        "CLASSICAL lenient.test:443 none CLIENT_AND_SERVER",
                        "CLASSICAL lenient.test:443 x448 CLIENT",
                        "CLASSICAL lenient.test:8443 x25519 CLIENT");
    }

    @Test
    void aDemandForCertificatesThatTheAgentCannotSeeFailsClosed() {
        assertThatThrownBy(() -> new Script("refuse", "db.test=require+ML-DSA").play(HYBRID_TLS))
                .hasMessageContaining("cannot see whether its certificate is ML-DSA");
    }

    @Test
    void aConnectionThatOurLibraryClaimsIsLeftToItOnce() throws Exception {
        watching.claims.add(Flights.bytes(Flights.RANDOM).array());
        watching.play(CLASSICAL_TLS);
        assertThat(watching.rows()).isEmpty();

        watching.play(CLASSICAL_TLS);
        assertThat(watching.rows()).hasSize(1);
    }

    /** The addresses are only values here. Nothing connects. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            169.254.169.254 | PUT /latest/api/token HTTP/1.1 | METADATA
            169.254.170.2   | GET /v2/credentials HTTP/1.1   | METADATA
            fd00:ec2::254   | GET / HTTP/1.1                 | METADATA
            169.254.169.254 | SET key secret                 | PLAINTEXT
            169.254.10.10   | GET / HTTP/1.1                 | PLAINTEXT
            10.0.0.1        | GET / HTTP/1.1                 | PLAINTEXT
            """)
    void onlyPlainHttpToAMetadataAddressIsListedAndPasses(String literal, String request, String kind)
            throws Exception {
        watching.play(HYBRID_TLS);
        byte[] address = InetAddress.getByName(literal).getAddress();
        watching.address = new InetSocketAddress(InetAddress.getByAddress("metadata.google.internal", address), 80);

        watching.play(">" + request + "\r\n");

        assertThat(watching.rows()).anyMatch(row -> row.startsWith(kind + " metadata.google.internal:80"));
        assertThat(watching.record.snapshot().verdict())
                .isEqualTo(
                        kind.equals("METADATA")
                                ? PqEvidence.Verdict.POST_QUANTUM
                                : PqEvidence.Verdict.NOT_POST_QUANTUM);
    }

    @Test
    void tenThousandHostsStayWithinTheLimitAndCannotCrowdOutAnOffender() throws Exception {
        for (int host = 0; host <= 10_000; host++) {
            watching.address = InetSocketAddress.createUnresolved("h" + host + ".test", 443);
            watching.play(host < 10_000 ? HYBRID_TLS : CLASSICAL_TLS);
        }

        assertThat(watching.record.snapshot().sightings()).hasSize(1002);
        assertThat(watching.record.snapshot().postQuantumRequests()).isEqualTo(10_000);
        assertThat(watching.rows()).contains("CLASSICAL h10000.test:443 x25519 SERVER");
    }
}
