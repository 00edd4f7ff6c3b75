package io.github.pqtls.internal.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.gate.Flights;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.testkit.TestCa;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.security.cert.Certificate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSession;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** The guarantees must not rest on the library, so here it is one that does whatever the test says. */
class GatedEngineTest {
    private static final Target KMS = Target.of(new Endpoint(true, "kms.test", 443));
    private static final byte[] HYBRID = Flights.records(Flights.hybridHello());
    private static final byte[] CLASSICAL =
            Flights.records(Flights.hello(Flights.TLS_1_3, Flights.keyShare(Flights.X25519, 32)));

    private final Gate gate = new Gate(CipherPreference.requirePostQuantum());
    private final Careless library = new Careless();
    private final GatedEngine engine =
            new GatedEngine((target, key) -> library, new Sessions(() -> 0, () -> 0).lineTo(KMS), KMS, gate);
    private final ByteBuffer out = ByteBuffer.allocate(100);

    GatedEngineTest() throws Exception {}

    @Test
    void bytesThatComeAgainAfterAnUnderflowAreCountedOnce() throws Exception {
        ByteBuffer arriving = ByteBuffer.wrap(HYBRID);
        for (int limit = 0; limit < HYBRID.length; limit += 7) {
            engine.unwrap(arriving.limit(limit), out);
            engine.unwrap(arriving.limit(limit / 2), out);
        }
        assertThat(gate.accepted()).isNull();

        library.consumes = true;
        engine.unwrap(arriving.limit(HYBRID.length), out);
        engine.unwrap(ByteBuffer.allocate(10), out);

        assertThat(gate.accepted().group()).isEqualTo(NamedGroup.X25519_MLKEM768);
        assertThat(gate.bytesReceived()).isEqualTo(HYBRID.length + 10);
    }

    private static void assertRefused(ThrowingCallable step) {
        assertThatThrownBy(step)
                .isInstanceOfSatisfying(
                        HandshakeException.class,
                        e -> assertThat(e.reason().kind()).isEqualTo(Reason.Kind.OTHER_GROUP));
    }

    @Test
    void aRefusedAnswerNeverReachesTheLibraryAndShutsTheEngineForGood() {
        library.consumes = true;
        library.status = HandshakeStatus.FINISHED;

        assertRefused(() -> engine.unwrap(ByteBuffer.wrap(CLASSICAL), out));
        assertRefused(() -> engine.unwrap(ByteBuffer.wrap(HYBRID), out));
        assertRefused(() -> engine.wrap(UTF_8.encode("secret"), out));
        assertThat(library.received).isZero();
        assertThat(out.position()).isZero();
    }

    @Test
    void noRequestByteIsWrappedUntilAnAcceptedHandshakeHasEnded() throws Exception {
        library.consumes = true;
        engine.wrap(UTF_8.encode("secret"), out);
        engine.unwrap(ByteBuffer.wrap(HYBRID), out);
        engine.wrap(UTF_8.encode("secret"), out);
        library.status = HandshakeStatus.FINISHED;
        engine.wrap(UTF_8.encode("secret"), out);
        assertThat(out.position()).isZero();

        engine.wrap(UTF_8.encode("secret"), out);
        assertThat(out.position()).isEqualTo(6);
    }

    @Test
    void aHandshakeThatEndsWithNoAnswerIsNotBelieved() {
        library.status = HandshakeStatus.FINISHED;

        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> engine.wrap(UTF_8.encode("secret"), out))
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasMessageContaining("the gate did not accept");
        }
        assertThat(out.position()).isZero();
    }

    /** Sends whatever it is given, at any time. */
    private static final class Careless extends ForwardingEngine {
        HandshakeStatus status = HandshakeStatus.NEED_UNWRAP;
        boolean consumes;
        int received;

        Careless() throws Exception {
            super(SSLContext.getDefault().createSSLEngine());
        }

        @Override
        public SSLSession getSession() {
            Certificate[] chain = {TestCa.create().certificate()};
            return (SSLSession) Proxy.newProxyInstance(
                    null, new Class<?>[] {SSLSession.class}, (session, method, arguments) -> chain);
        }

        @Override
        public SSLEngineResult wrap(ByteBuffer[] sources, int offset, int length, ByteBuffer target) {
            int size = sources[offset].remaining();
            target.put(sources[offset]);
            return new SSLEngineResult(Status.OK, status, size, size);
        }

        @Override
        public SSLEngineResult unwrap(ByteBuffer source, ByteBuffer[] targets, int offset, int length) {
            int size = consumes ? source.remaining() : 0;
            source.position(source.position() + size);
            received += size;
            return new SSLEngineResult(consumes ? Status.OK : Status.BUFFER_UNDERFLOW, status, size, 0);
        }
    }
}
