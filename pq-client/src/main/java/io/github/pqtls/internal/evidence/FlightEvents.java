package io.github.pqtls.internal.evidence;

import io.github.pqtls.Authentication;
import io.github.pqtls.Handshake;
import io.github.pqtls.internal.text.Text;
import java.net.InetSocketAddress;
import java.time.Duration;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** The events for Java Flight Recorder. docs/reference/evidence.md promises their names and fields. */
@SuppressWarnings("UnusedVariable") // The recorder reads the fields.
final class FlightEvents {
    /** A runtime made with jlink may lack it. */
    private static final boolean AVAILABLE =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private FlightEvents() {}

    static void handshake(String endpoint, Handshake handshake) {
        if (recorderStarted()) {
            new HandshakeEvent(endpoint, handshake).commit();
        }
    }

    static void handshake(Sighting sighting, InetSocketAddress address, boolean resumed, Duration wait) {
        if (recorderStarted()) {
            new HandshakeEvent(sighting, address, resumed, wait).commit();
        }
    }

    static void refusal(String endpoint, String reason) {
        if (recorderStarted()) {
            new RefusalEvent(endpoint, reason).commit();
        }
    }

    /** Loading an event's class would start much of the recorder, at a cost to every cold start. */
    private static boolean recorderStarted() {
        return AVAILABLE && FlightRecorder.isInitialized();
    }

    @Name("io.github.pqtls.Handshake")
    @Label("TLS Handshake")
    @Description("A handshake that the preference accepted")
    @Category("pq-tls")
    @StackTrace(false)
    static final class HandshakeEvent extends Event {
        String endpoint;
        String address;
        String engine;
        String tlsVersion;
        String group;
        boolean postQuantum;
        String cipherSuite;
        String serverKey;
        String authentication;
        boolean resumed;

        @Timespan
        long handshakeTime;

        HandshakeEvent(String endpoint, Handshake handshake) {
            this.endpoint = endpoint;
            address = Text.address(handshake.address());
            engine = handshake.engine().name();
            tlsVersion = handshake.tlsVersion().toString();
            group = handshake.group().ianaName();
            postQuantum = handshake.postQuantum();
            cipherSuite = handshake.cipherSuite();
            serverKey = handshake.serverKey();
            authentication = handshake.authentication().name();
            resumed = handshake.resumed();
            handshakeTime = handshake.duration().toNanos();
        }

        HandshakeEvent(Sighting sighting, InetSocketAddress peer, boolean wasResumed, Duration wait) {
            endpoint = sighting.endpoint();
            address = Text.address(peer);
            engine = sighting.library();
            tlsVersion = sighting.tlsVersion();
            group = sighting.group();
            postQuantum = sighting.kind() == Sighting.Kind.POST_QUANTUM;
            cipherSuite = sighting.cipherSuite();
            serverKey = "unknown";
            authentication = Authentication.UNKNOWN.name();
            resumed = wasResumed;
            handshakeTime = wait.toNanos();
        }
    }

    @Name("io.github.pqtls.Refusal")
    @Label("Refusal")
    @Description("A connection that the preference refused, or a call that the guard stopped")
    @Category("pq-tls")
    static final class RefusalEvent extends Event {
        String endpoint;
        String reason;

        RefusalEvent(String endpoint, String reason) {
            this.endpoint = endpoint;
            this.reason = reason;
        }
    }
}
