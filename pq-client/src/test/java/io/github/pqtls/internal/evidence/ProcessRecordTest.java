package io.github.pqtls.internal.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqEvidence.Verdict;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.address.Endpoint;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;

class ProcessRecordTest {
    private static final Endpoint KMS = new Endpoint(true, "kms.test", 443);

    static Handshake handshake(NamedGroup group, TlsVersion version) {
        return new Made(
                KMS.uri(),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 443),
                TlsEngine.BORINGSSL,
                version,
                group,
                "",
                false,
                false,
                Duration.ZERO,
                0,
                0);
    }

    private record Made(
            URI endpoint,
            InetSocketAddress address,
            TlsEngine engine,
            TlsVersion tlsVersion,
            NamedGroup group,
            String cipherSuite,
            boolean resumed,
            boolean helloRetryRequest,
            Duration duration,
            long bytesSent,
            long bytesReceived)
            implements Handshake {}

    static final Handshake HYBRID = handshake(NamedGroup.X25519_MLKEM768, TlsVersion.TLS_1_3);
    static final Handshake CLASSICAL = handshake(NamedGroup.X25519, TlsVersion.TLS_1_2);

    private static Escape escape(String host) {
        return new Escape("Kms", "https://" + host, "Apache5", false, true);
    }

    @Test
    void onlyARequestThatWasSentDecidesTheVerdict() {
        ProcessRecord record = new ProcessRecord(10);
        record.handshake(KMS, CLASSICAL);
        record.refusal(KMS, "the server chose x25519");
        record.uncovered(escape("kms.test"), true);
        assertThat(record.snapshot().verdict()).isEqualTo(Verdict.UNKNOWN);
        assertThat(record.snapshot().endpointEntries().get(0).refusing()).isTrue();

        record.request(KMS, HYBRID);
        assertThat(record.snapshot().verdict()).isEqualTo(Verdict.POST_QUANTUM);
        assertThat(record.snapshot().endpointEntries().get(0).refusing()).isFalse();

        for (Consumer<ProcessRecord> offence : List.<Consumer<ProcessRecord>>of(
                r -> r.request(KMS, CLASSICAL),
                r -> r.request(KMS, null),
                r -> r.uncovered(escape("kms.test"), false))) {
            ProcessRecord spoilt = new ProcessRecord(10);
            spoilt.request(KMS, HYBRID);
            offence.accept(spoilt);
            assertThat(spoilt.snapshot().verdict()).isEqualTo(Verdict.NOT_POST_QUANTUM);
        }
    }

    @Property(tries = 100, seed = "20261225")
    void pastTheLimitAllIsStillCounted(@ForAll List<@IntRange(max = 47) Integer> calls) {
        ProcessRecord record = new ProcessRecord(3);
        calls.parallelStream().forEach(call -> {
            String host = "h" + call / 4 + ".test";
            if (call % 4 == 3) {
                record.uncovered(escape(host), false);
            } else {
                record.request(
                        new Endpoint(true, host, 443),
                        Arrays.asList(HYBRID, CLASSICAL, null).get(call % 4));
            }
        });

        Snapshot evidence = record.snapshot();
        assertThat(List.of(
                        evidence.postQuantumRequests(),
                        evidence.classicalRequests(),
                        evidence.plaintextRequests(),
                        evidence.uncoveredRequests()))
                .isEqualTo(IntStream.range(0, 4)
                        .mapToObj(kind ->
                                calls.stream().filter(call -> call % 4 == kind).count())
                        .toList());
        assertThat(evidence.endpoints()).hasSizeLessThanOrEqualTo(4);
        assertThat(evidence.uncovered()).hasSizeLessThanOrEqualTo(4);
        assertThat(evidence.endpoints().stream().skip(3))
                .allMatch(entry -> entry.endpoint().equals("(others)"));
    }

    @Test
    void namesAreBoundedInNumberAndLength() {
        ProcessRecord record = new ProcessRecord(1);
        IntStream.range(0, 100).forEach(i -> record.service(KMS, i + "x".repeat(1000)));

        assertThat(record.snapshot().endpoints().get(0).services())
                .hasSize(17)
                .endsWith("(others)")
                .allMatch(name -> name.length() <= 270);
    }

    @Property(tries = 200, seed = "20261225")
    void anyNameStaysTextInTheJson(@ForAll String text) {
        String name = Names.cut(text + "\"\\\n");
        ProcessRecord record = new ProcessRecord(1);
        record.uncovered(new Escape(name, "https://kms.test", name, true, true), false);

        String json = record.snapshot().toJson();

        assertThat(json.chars()).allMatch(c -> c == '\n' || (c >= ' ' && c <= '~'));
        assertThat(JsonNode.parser()
                        .parse(json)
                        .asObject()
                        .get("uncovered")
                        .asArray()
                        .get(0)
                        .asObject()
                        .get("client")
                        .asString())
                .isEqualTo(name);
    }
}
