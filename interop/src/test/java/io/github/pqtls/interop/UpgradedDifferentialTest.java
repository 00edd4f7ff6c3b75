package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.TestEndpoint;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The differential test's column for the agent's upgrade. */
@Timeout(300)
class UpgradedDifferentialTest {
    @ParameterizedTest
    @ValueSource(ints = {17, 21})
    void theUpgradeDoesAsTheJdk(int jdk, @TempDir Path folder) throws Exception {
        try (TestEndpoint unused = TestEndpoint.start();
                Jvm test = new Jvm(
                        jdk == 17 ? Jvm.OWN : Jvm.jdk21(),
                        folder,
                        unused,
                        List.of(
                                Evidence.UPGRADE,
                                "-Dpqtls.guard=off",
                                "-Djdk.tls.server.protocols=TLSv1.2,TLSv1.3",
                                "-Dpeers=" + Peer.home(System.getenv()).toAbsolutePath(),
                                "-Dfork=" + System.getProperty("fork", "0"),
                                "-cp",
                                Jvm.CLASS_PATH,
                                DifferentialTest.class.getName(),
                                "PqTlsUpgrade"))) {
            test.exit();

            assertThat(test.output().lines().filter(line -> line.startsWith("Differs")))
                    .isEmpty();
            assertThat(test.output()).containsPattern("3\\d\\d were played, and 0 differed");
        }
    }
}
