package io.github.pqtls.agent.internal.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.PqEvidence;
import io.github.pqtls.agent.internal.watch.Flights;
import io.github.pqtls.agent.internal.watch.Script;
import io.github.pqtls.internal.policy.RefusalException;
import java.net.InetSocketAddress;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TapTest {
    private static final String HELLO = Flights.clientHello(null, Flights.HYBRID);
    private static final Tap.Bytes BROKEN = (offset, most) -> {
        throw new IllegalStateException("the application's secret");
    };

    private Script script;
    private Watch watch;

    private Tap open(String guard) {
        script = new Script(guard, "");
        watch = new Watch(script.policy, () -> {});
        return watch.tap(InetSocketAddress.createUnresolved("db.test", 1), "");
    }

    private static Tap.Bytes bytes(String text) {
        return (offset, most) -> Flights.bytes(text.substring((int) offset, (int) offset + most));
    }

    /** As on a socket whose buffer is full, which takes three bytes or none. */
    private void write(Tap tap, String text) throws RefusalException {
        for (int at = 0; at < text.length(); at += 3) {
            for (int taken : new int[] {-2, Math.min(3, text.length() - at)}) {
                tap.writing(bytes(text.substring(at)), text.length() - at, watch);
                tap.wrote(taken);
            }
        }
    }

    private void read(Tap tap, String text) throws RefusalException {
        tap.read(bytes(text), text.length(), watch);
    }

    private void shakeHands(Tap tap) throws RefusalException {
        write(tap, HELLO);
        read(tap, Flights.serverHello(Flights.HYBRID));
        write(tap, Flights.FINISHED);
    }

    @Test
    void bytesThatAreOfferedAgainAreReadOnce() throws Exception {
        Tap tap = open("refuse");

        shakeHands(tap);

        assertThat(script.rows()).containsExactly("POST_QUANTUM db.test:1 X25519MLKEM768");
        assertThat(tap.wantsReads()).isFalse();
    }

    @Test
    void afterTheHandshakeOnlyHeadersAreCopiedAndTheEndOfTlsIsStillNoticed() throws Exception {
        Tap tap = open("warn");
        shakeHands(tap);
        String records = Flights.FINISHED.repeat(10);
        int[] copied = {0};

        tap.writing(
                (offset, most) -> {
                    copied[0] += most;
                    return bytes(records).part(offset, most);
                },
                records.length(),
                watch);
        tap.wrote(records.length());
        write(tap, records);

        assertThat(copied[0]).isEqualTo(10 * 6);
        assertThat(script.rows()).hasSize(1);
        write(tap, "password=1");
        assertThat(script.rows()).contains("PLAINTEXT db.test:1 NO_TLS");
    }

    @Test
    void anAlertAfterAFailedWriteIsNotTakenForClearText() throws Exception {
        Tap tap = open("warn");
        shakeHands(tap);

        tap.writing(bytes(Flights.FINISHED), 20, watch);
        tap.writing(bytes("x".repeat(200)), 200, watch);

        assertThat(script.rows()).hasSize(1);
    }

    @Test
    void nothingPassesAfterARefusal() throws Exception {
        Tap tap = open("refuse");
        write(tap, HELLO);

        assertThatThrownBy(() -> read(tap, Flights.serverHello(Flights.X25519))).hasMessageContaining("x25519");
        assertThatThrownBy(() -> write(tap, Flights.FINISHED)).hasMessageContaining("x25519");
        assertThatThrownBy(() -> read(tap, "more")).hasMessageContaining("x25519");
        assertThat(script.rows()).containsExactly("REFUSED db.test:1 x25519 SERVER");
    }

    @Test
    void whileWatchingAFaultFailsNoCallButTheVerdictCannotTell() throws Exception {
        shakeHands(open("warn"));
        assertThat(script.record.snapshot().verdict()).isEqualTo(PqEvidence.Verdict.POST_QUANTUM);

        watch.tap(InetSocketAddress.createUnresolved("db.test", 2), "").writing(BROKEN, 10, watch);

        assertThat(script.record.snapshot().verdict()).isEqualTo(PqEvidence.Verdict.UNKNOWN);
        assertThat(script.record.snapshot().toJson())
                .contains("had a fault (java.lang.IllegalStateException at", "Cannot tell")
                .doesNotContain("secret", "every");
    }

    @Test
    void underRefuseAFaultEndsTheConnection() {
        Tap tap = open("refuse");

        assertThatThrownBy(() -> tap.writing(BROKEN, 10, watch)).isInstanceOf(RefusalException.class);
        assertThatThrownBy(() -> write(tap, HELLO)).hasMessageContaining("had a fault");
    }

    @Test
    void aLibraryThatCannotBeHookedMakesADoubtAndUnderRefuseDoesNotLoad() throws Exception {
        byte[] other = TapTest.class.getResourceAsStream("TapTest.class").readAllBytes();
        for (String guard : Set.of("warn", "refuse")) {
            open(guard);

            byte[] loaded = new Installer(watch, false)
                    .transform(
                            getClass().getClassLoader(),
                            "moved/netty/channel/DefaultChannelPipeline$HeadContext",
                            null,
                            null,
                            other);

            assertThat(loaded).isEqualTo(guard.equals("warn") ? null : new byte[1]);
            assertThat(script.record.snapshot().toJson()).contains("cannot see the connections of moved.netty");
        }
    }
}
