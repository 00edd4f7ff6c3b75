package io.github.pqtls.internal.gate;

import static io.github.pqtls.internal.gate.Flights.CHANGE_CIPHER_SPEC;
import static io.github.pqtls.internal.gate.Flights.HYBRID;
import static io.github.pqtls.internal.gate.Flights.PRE_SHARED_KEY;
import static io.github.pqtls.internal.gate.Flights.TLS_1_3;
import static io.github.pqtls.internal.gate.Flights.X25519;
import static io.github.pqtls.internal.gate.Flights.extension;
import static io.github.pqtls.internal.gate.Flights.hello;
import static io.github.pqtls.internal.gate.Flights.helloBody;
import static io.github.pqtls.internal.gate.Flights.hybridHello;
import static io.github.pqtls.internal.gate.Flights.join;
import static io.github.pqtls.internal.gate.Flights.keyShare;
import static io.github.pqtls.internal.gate.Flights.message;
import static io.github.pqtls.internal.gate.Flights.record;
import static io.github.pqtls.internal.gate.Flights.records;
import static io.github.pqtls.internal.gate.Flights.retry;
import static io.github.pqtls.internal.gate.Flights.split;
import static io.github.pqtls.internal.gate.Flights.tls12;
import static io.github.pqtls.internal.gate.Flights.u16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.pqtls.CipherPreference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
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
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class GateTest {
    private static final CipherPreference STRICT = CipherPreference.requirePostQuantum();
    private static final CipherPreference LENIENT = CipherPreference.preferPostQuantum();

    /** What came of some packets: the last verdict, how many bytes reached the engine, and whether the gate is open. */
    private record Passage(Verdict verdict, int passed, boolean open) {}

    private static Passage pass(CipherPreference preference, List<byte[]> packets) {
        Gate gate = new Gate(preference);
        Verdict stopped = null;
        int passed = 0;
        for (byte[] packet : packets) {
            ByteBuffer bytes = ByteBuffer.wrap(packet);
            try {
                gate.admit(bytes);
                passed += bytes.remaining();
            } catch (HandshakeException e) {
                stopped = e.reason();
            }
        }
        return new Passage(stopped != null ? stopped : gate.accepted(), passed, stopped == null);
    }

    static Stream<Arguments> accepted() {
        return Stream.of(
                arguments(
                        STRICT,
                        records(hybridHello()),
                        "TLS 1.3, group=X25519MLKEM768, cipherSuite=TLS_AES_128_GCM_SHA256, resumed=false, helloRetry=false"),
                arguments(STRICT, records(hello(PRE_SHARED_KEY, keyShare(HYBRID, 1120), TLS_1_3)), "resumed=true"),
                arguments(
                        STRICT,
                        join(records(retry(HYBRID)), CHANGE_CIPHER_SPEC, records(hybridHello())),
                        "helloRetry=true"),
                arguments(STRICT, records(retry(X25519), hybridHello()), "group=X25519MLKEM768"),
                arguments(
                        STRICT, join(record(21, new byte[] {1, 112}), records(hybridHello())), "group=X25519MLKEM768"),
                arguments(LENIENT, records(hello(TLS_1_3, keyShare(X25519, 32))), "TLS 1.3, group=x25519"),
                arguments(
                        LENIENT,
                        records(tls12(0xC02F, 0x17)),
                        "TLS 1.2, group=secp256r1, cipherSuite=TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("accepted")
    void anAcceptedAnswerPassesWhole(CipherPreference preference, byte[] flight, String expected) {
        Passage passage = pass(preference, List.of(flight));

        assertThat(passage.verdict())
                .isInstanceOf(Verdict.Accepted.class)
                .asString()
                .contains(expected);
        assertThat(passage.passed()).isEqualTo(flight.length);
        assertThat(passage.open()).isTrue();
    }

    static Stream<Arguments> stopped() {
        byte[] zeros = new byte[32];
        byte[] body = helloBody(0x0303, zeros, 0x1301, TLS_1_3, keyShare(HYBRID, 1120));
        return Stream.of(
                arguments(
                        STRICT, records(hello(TLS_1_3, keyShare(X25519, 32))), "Refused", "the classical group x25519"),
                arguments(
                        STRICT,
                        records(hello(TLS_1_3, keyShare(X25519, 32), PRE_SHARED_KEY)),
                        "Refused",
                        "the classical group x25519"),
                arguments(
                        STRICT,
                        records(retry(HYBRID), hello(TLS_1_3, keyShare(X25519, 32))),
                        "Refused",
                        "the classical group x25519"),
                arguments(LENIENT, records(hello(TLS_1_3, PRE_SHARED_KEY)), "Refused", "no key-exchange group"),
                arguments(STRICT, records(hello(TLS_1_3, keyShare(0x0202, 1568))), "Refused", "the group MLKEM1024"),
                arguments(LENIENT, records(hello(TLS_1_3, keyShare(0x0019, 133))), "Refused", "the group secp521r1"),
                arguments(LENIENT, records(hello(TLS_1_3, keyShare(0x7777, 133))), "Refused", "the group 0x7777"),
                arguments(STRICT, records(tls12(0xC02F, 0x17)), "Refused", "chose TLS 1.2"),
                arguments(LENIENT, records(message(2, helloBody(0x0302, zeros, 0xC013))), "Refused", "chose TLS 1.1"),
                arguments(LENIENT, records(tls12(0x009E, 0x17)), "Refused", "0x009E with no key-exchange group"),
                arguments(
                        LENIENT,
                        join(records(message(2, helloBody(0x0303, zeros, 0xC02F))), CHANGE_CIPHER_SPEC),
                        "Refused",
                        "no key-exchange group"),
                arguments(STRICT, record(21, new byte[] {2, 40}), "Refused", "handshake_failure"),
                arguments(STRICT, record(21, new byte[] {2, 70}), "Refused", "only TLS 1.2"),
                arguments(STRICT, record(21, new byte[] {2, 80}), "Broken", "internal_error"),
                arguments(LENIENT, records(tls12(0xC02F, HYBRID)), "Broken", "TLS 1.2 cannot use X25519MLKEM768"),
                arguments(STRICT, records(hello(keyShare(HYBRID, 1120))), "Broken", "has parts of TLS 1.3"),
                arguments(STRICT, records(hello(TLS_1_3, keyShare(HYBRID, 32))), "Broken", "32 bytes does not fit"),
                arguments(
                        STRICT,
                        records(hello(TLS_1_3, keyShare(X25519, 32), keyShare(HYBRID, 1120))),
                        "Broken",
                        "extension 51 is repeated"),
                arguments(
                        STRICT,
                        records(hello(TLS_1_3, TLS_1_3, keyShare(HYBRID, 1120))),
                        "Broken",
                        "extension 43 is repeated"),
                arguments(
                        STRICT,
                        records(hello(extension(43, u16(0x0303)), keyShare(HYBRID, 1120))),
                        "Broken",
                        "does not select TLS 1.3"),
                arguments(
                        STRICT,
                        records(hello(extension(43, new byte[] {3, 4, 0}))),
                        "Broken",
                        "extension 43 is too long"),
                arguments(STRICT, records(message(2, join(body, new byte[1]))), "Broken", "bytes follow"),
                arguments(STRICT, records(retry(HYBRID), retry(HYBRID)), "Broken", "HelloRetryRequest is repeated"),
                arguments(LENIENT, records(retry(HYBRID), tls12(0xC02F, 0x17)), "Broken", "version changes"),
                arguments(
                        LENIENT,
                        records(message(2, helloBody(0x0303, zeros, 0xC02F)), hybridHello()),
                        "Broken",
                        "ServerHello is repeated"),
                arguments(STRICT, records(new byte[] {2, -1, -1, -1}), "Broken", "over the limit"),
                arguments(STRICT, record(22, new byte[16_385]), "Broken", "length of 16385"),
                arguments(STRICT, record(22, new byte[0]), "Broken", "length of 0"),
                arguments(STRICT, record(23, new byte[5]), "Broken", "type 23 comes before"),
                arguments(STRICT, records(message(11, new byte[5])), "Broken", "before the ServerHello"),
                arguments(STRICT, join(records(new byte[] {2, 0}), CHANGE_CIPHER_SPEC), "Broken", "interrupts"),
                arguments(STRICT, "HTTP/1.1 400 Bad Request".getBytes(UTF_8), "Broken", "not TLS"));
    }

    @ParameterizedTest(name = "{3}")
    @MethodSource("stopped")
    void anyOtherAnswerClosesTheConnectionAndNothingReachesTheEngine(
            CipherPreference preference, byte[] flight, String kind, String reason) {
        Passage passage = pass(preference, List.of(flight, records(hybridHello())));

        assertThat(((Reason) passage.verdict()).refusal()).isEqualTo(kind.equals("Refused"));
        assertThat(passage.verdict()).asString().contains(reason);
        assertThat(passage.passed()).isZero();
        assertThat(passage.open()).isFalse();
    }

    @Test
    void aHandshakeHasASizeLimitEvenAfterItsServerHello() {
        List<byte[]> packets = new ArrayList<>(List.of(records(hybridHello())));
        packets.addAll(Collections.nCopies(20, record(23, new byte[16_000])));

        Passage passage = pass(STRICT, packets);

        assertThat(passage.verdict()).asString().contains("over the limit of 256 KiB");
        assertThat(passage.passed()).isBetween(240_000, 256 * 1024);
        assertThat(passage.open()).isFalse();
    }

    @Test
    void everyTruncationOfAServerHelloIsMalformedOrUnfinished() {
        byte[] body = helloBody(0x0303, new byte[32], 0x1301, TLS_1_3, keyShare(HYBRID, 1120));
        byte[] whole = records(message(2, body));
        for (int length = 0; length < body.length; length++) {
            Passage passage = pass(LENIENT, List.of(records(message(2, Arrays.copyOf(body, length)))));

            assertThat(passage.open()).as("a body of %d bytes", length).isFalse();
            assertThat(pass(LENIENT, List.of(Arrays.copyOf(whole, length))).verdict())
                    .isNull();
        }
    }

    @Property(tries = 400, seed = "20261225")
    void anySplitIntoRecordsAndPacketsGivesTheSameVerdict(
            @ForAll("messages") byte[] messages,
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 1500) int largest,
            @ForAll boolean strict) {
        Random random = new Random(seed);
        CipherPreference preference = strict ? STRICT : LENIENT;
        byte[] reframed = records(split(messages, random, largest).toArray(byte[][]::new));

        Passage passage = pass(preference, split(reframed, random, largest));

        assertThat(passage.verdict())
                .isNotNull()
                .isEqualTo(pass(preference, List.of(records(messages))).verdict());
        assertThat(passage.passed() == reframed.length).isEqualTo(passage.verdict() instanceof Verdict.Accepted);
    }

    @Property(tries = 200, seed = "20261229")
    void anAlertAfterTheServerHelloIsNoticedHoweverItIsSplit(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 60) int largest) throws Exception {
        Map<byte[], Boolean> endings = Map.of(
                record(21, new byte[] {2, 40}), true, record(23, new byte[19]), true, record(23, new byte[23]), false);
        for (var ending : endings.entrySet()) {
            Gate gate = new Gate(STRICT);
            byte[] flight = join(records(hybridHello()), CHANGE_CIPHER_SPEC, ending.getKey());
            for (byte[] packet : split(flight, new Random(seed), largest)) {
                gate.admit(ByteBuffer.wrap(packet));
            }
            assertThat(gate.endedWithAlert()).isEqualTo(ending.getValue());
        }
    }

    @Property(tries = 2000, seed = "20261225")
    void damagedFlightsHoldWhatTheFuzzerChecks(@ForAll("messages") byte[] messages, @ForAll long seed) {
        Random random = new Random(seed);
        byte[] flight = records(messages);
        for (int i = random.nextInt(3); i >= 0; i--) {
            flight[random.nextInt(Math.min(flight.length, 110))] = (byte) random.nextInt(256);
        }

        GateFuzzer.fuzzerTestOneInput(flight);
    }

    @Provide
    Arbitrary<byte[]> messages() {
        return Arbitraries.of(
                hybridHello(),
                hello(TLS_1_3, keyShare(X25519, 32), PRE_SHARED_KEY),
                hello(TLS_1_3, keyShare(HYBRID, 1120), keyShare(HYBRID, 1120)),
                join(retry(0x11EB), hello(keyShare(0x11EB, 1153), TLS_1_3)),
                join(retry(HYBRID), hello(TLS_1_3, keyShare(X25519, 32))),
                tls12(0xC02B, X25519));
    }
}
