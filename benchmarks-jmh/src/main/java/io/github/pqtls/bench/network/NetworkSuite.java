package io.github.pqtls.bench.network;

import com.google.gson.Gson;
import com.sun.security.auth.module.UnixSystem;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.bench.server.Jvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** Builds the testbed, and runs {@link Sweep} inside it. */
public final class NetworkSuite {
    private NetworkSuite() {}

    /** Throws with the remedy if the sweep cannot run here. */
    public static void checkRequirements() {
        if (!"Linux".equals(System.getProperty("os.name")) || new UnixSystem().getUid() != 0) {
            throw new IllegalArgumentException(
                    "The network sweep makes network namespaces, so it needs root on Linux. Run it with sudo, or leave it out.");
        }
        Commands.require(
                Map.of("ip", "iproute2", "tc", "iproute2", "nft", "nftables", "ethtool", "ethtool", "sysctl", "procps"),
                "The network sweep");
    }

    public static Section run(Run run) {
        run.step("making the namespaces");
        try (Testbed testbed = new Testbed()) {
            String delay = testbed.build();
            Section section = sectionOf(
                    Testbed.inside(testbed.client()),
                    System.getProperty("java.class.path"),
                    Sweep.class.getName(),
                    run.mode().name(),
                    testbed.server());
            section.note(describe(delay));
            return section;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot build the network testbed: " + e.getMessage(), e);
        }
    }

    /** Runs a child that prints its section as JSON. */
    static Section sectionOf(List<String> prefix, String classPath, String main, String... arguments) {
        List<String> flags =
                List.of("-Xms512m", "-XX:+DisplayVMOutputToStderr", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8");
        return new Gson()
                .fromJson(Jvm.output(Jvm.command(prefix, flags, classPath, main, arguments), main), Section.class);
    }

    static String describe(String delay) {
        return "To add delay and loss, real packets of at most 1,500 bytes travel between two Linux network "
                + "namespaces, with offloading off. The delay comes from " + delay
                + ". The firewall drops packets at random, at the stated rate in each direction.";
    }
}
