package io.github.pqtls.bench;

import io.github.pqtls.bench.jmh.CallSuites;
import io.github.pqtls.bench.jmh.CertificateSuite;
import io.github.pqtls.bench.jmh.PrimitiveSuite;
import io.github.pqtls.bench.load.BurstSuite;
import io.github.pqtls.bench.load.ConcurrencySuite;
import io.github.pqtls.bench.load.TunerSuite;
import io.github.pqtls.bench.network.NetworkSuite;
import io.github.pqtls.bench.network.QuicSuite;
import io.github.pqtls.bench.ratios.AgentSuite;
import io.github.pqtls.bench.ratios.EvidenceSuite;
import io.github.pqtls.bench.ratios.Http2Suite;
import io.github.pqtls.bench.ratios.JsseSuite;
import io.github.pqtls.bench.ratios.ObjectSuite;
import io.github.pqtls.bench.ratios.RatioSuite;
import io.github.pqtls.bench.ratios.ScalingSuite;
import io.github.pqtls.bench.ratios.StartupSuite;
import io.github.pqtls.bench.ratios.ThroughputSuite;
import io.github.pqtls.bench.ratios.UpgradeSuite;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.run.Mode;
import io.github.pqtls.bench.run.Run;
import java.util.Locale;
import java.util.function.Function;

/** The suites, in the order in which they run and appear, each with its usual seconds in quick and in full mode. */
enum Suite {
    RATIOS(RatioSuite::run, 25, 85),
    EVIDENCE(EvidenceSuite::run, 18, 60),
    JSSE(JsseSuite::run, 60, 230),
    HTTP2(Http2Suite::run, 45, 120),
    AGENT(AgentSuite::run, 90, 560),
    UPGRADE(UpgradeSuite::run, 150, 440),
    THROUGHPUT(ThroughputSuite::run, 20, 80),
    OBJECTS(ObjectSuite::run, 45, 120),
    STARTUP(StartupSuite::run, 25, 85),
    SCALING(ScalingSuite::run, 50, 105),
    LATENCY(CallSuites::latency, 20, 175),
    AMORTISATION(CallSuites::amortisation, 11, 60),
    PEERS(CallSuites::peers, 13, 75),
    CERTIFICATES(CertificateSuite::run, 12, 35),
    PRIMITIVES(PrimitiveSuite::run, 22, 110),
    CONCURRENCY(ConcurrencySuite::run, 16, 65),
    BURSTS(BurstSuite::run, 20, 65),
    TUNER(TunerSuite::run, 85, 370),
    NETWORK(NetworkSuite::run, 110, 400),
    QUIC(QuicSuite::run, 70, 295);

    @SuppressWarnings("ImmutableEnumChecker")
    private final Function<Run, Section> body;

    private final int quickSeconds;
    private final int fullSeconds;

    Suite(Function<Run, Section> body, int quickSeconds, int fullSeconds) {
        this.body = body;
        this.quickSeconds = quickSeconds;
        this.fullSeconds = fullSeconds;
    }

    Section run(Run run) {
        return body.apply(run);
    }

    int seconds(Mode mode) {
        return mode.pick(8, quickSeconds, fullSeconds);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
