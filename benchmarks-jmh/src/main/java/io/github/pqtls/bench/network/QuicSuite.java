package io.github.pqtls.bench.network;

import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.run.Run;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * HTTP/3 beside TLS over TCP, on loopback and in the testbed. QUIC needs Netty 4.2, and the other suites measure the
 * SDK's 4.1. So the measuring is done by the module {@code benchmarks-quic}, in JVMs with a class path of their own.
 */
public final class QuicSuite {
    private static final String PACKAGE = "io.github.pqtls.bench.quic.";

    private QuicSuite() {}

    public static Section run(Run run) {
        String classPath = System.getProperty("pqtls.bench.quicClassPath");
        if (classPath == null) {
            classPath = jar().toString();
        }
        run.step("on loopback");
        Section section = NetworkSuite.sectionOf(
                List.of(), classPath, PACKAGE + "OnLoopback", run.mode().name());
        try (Testbed testbed = new Testbed()) {
            String delay;
            try {
                NetworkSuite.checkRequirements();
                run.step("making the namespaces");
                delay = testbed.build();
            } catch (IOException | RuntimeException e) {
                section.answer("QUIC under delay and loss was left out. " + e.getMessage());
                return section;
            }
            Section lossy = NetworkSuite.sectionOf(
                    Testbed.inside(testbed.client()),
                    classPath,
                    PACKAGE + "UnderLoss",
                    run.mode().name(),
                    testbed.server());
            section.answers().addAll(lossy.answers());
            section.note(NetworkSuite.describe(delay));
            section.notes().addAll(lossy.notes());
            section.tables().addAll(lossy.tables());
            return section;
        }
    }

    private static Path jar() {
        Path own = Path.of(URI.create(QuicSuite.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        Path jar = own.resolveSibling("../../benchmarks-quic/target/benchmarks-quic.jar")
                .normalize();
        if (!Files.exists(jar)) {
            throw new IllegalStateException("The quic suite needs " + jar + ". Run ./pqtls bench, which builds it.");
        }
        return jar;
    }
}
