package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The jar that {@code ./pqtls sample} runs for other key services. A sample fails if what it reads back differs. */
@Timeout(120)
class CloudSamplesTest {
    private static final Path JAR =
            Path.of("../samples/clouds/target/cloud-samples.jar").toAbsolutePath();
    private static final String GOOGLE_KEY = "projects/p/locations/l/keyRings/r/cryptoKeys/k";

    @AutoClose
    private final TestEndpoint classical =
            TestEndpoint.builder().groups("x25519", "secp256r1").start();

    @TempDir
    Path folder;

    @BeforeEach
    void writeFiles() throws IOException {
        Files.writeString(folder.resolve("token"), Vault.TOKEN + "\n");
        Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n");
    }

    /** The gRPC stand-in counts nothing, but accepts no other group. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            vault-transit               | requests: {X25519MLKEM768=2}
            azure-key-vault             | requests: {X25519MLKEM768=3}
            google-kms --transport http | requests: {X25519MLKEM768=2}
            google-kms                  | Negotiated X25519MLKEM768
            """)
    void eachRunsOnItsStandIn(String sample, String expected) throws Exception {
        assertThat(run(0, sample)).contains("it matches", expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "azure-key-vault --key k",
                "google-kms --key " + GOOGLE_KEY,
                "google-kms --transport http --key " + GOOGLE_KEY
            })
    void aClassicalServerGetsNoRequest(String sample) throws Exception {
        String output = run(1, sample + " --token-file token" + at(classical));

        assertThat(lastLine(output))
                .startsWith(sample.substring(0, sample.indexOf(' ')) + ": ")
                .contains("Refused");
        assertThat(classical.counts().accepted()).isPositive();
        assertThat(classical.counts().requests()).isZero();
    }

    @Test
    void theEncryptionSdkFetchesItsDataKeysPostQuantum() throws Exception {
        try (TestEndpoint kms = TestEndpoint.start()) {
            assertThat(run(0, "encryption-sdk" + at(kms))).contains("it matches");
            assertThat(kms.counts().requestsByGroup()).isEqualTo(Map.of("X25519MLKEM768", 4L));
        }
    }

    @Test
    void aRealVaultEncryptsAndDecrypts() throws Exception {
        try (Vault vault = new Vault(folder, true)) {
            assertThat(run(0, "vault-transit" + at(vault))).contains("Negotiated X25519MLKEM768", "it matches");
            assertThat(vault.transitRequests()).containsExactly("transit/encrypt/orders", "transit/decrypt/orders");
        }
    }

    @Test
    void aRealVaultWithoutMlKemGetsNoRequest() throws Exception {
        try (Vault vault = new Vault(folder, false)) {
            assertThat(lastLine(run(1, "vault-transit" + at(vault)))).contains("Refused");
            assertThat(vault.transitRequests()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            vault-transit --endpoint http://localhost:1 --key k --token-file token    | Give an https:// endpoint
            azure-key-vault --endpoint https://localhost:1 --key k --token-file hosts | must hold the token
            google-kms --transport quic                                               | There is no transport quic
            """)
    void badInputNamesItsRemedy(String arguments, String expected) throws Exception {
        assertThat(run(2, arguments)).contains(expected);
    }

    private static String at(TestEndpoint endpoint) {
        return " --endpoint " + endpoint.uri() + " --ca " + endpoint.caFile();
    }

    private static String at(Vault vault) {
        return " --endpoint " + vault.address + " --ca " + vault.ca.getFileName() + " --key orders --token-file token";
    }

    private static String lastLine(String output) {
        return output.lines().reduce("", (first, last) -> last);
    }

    /** With a hosts file, no real cloud's name can be resolved. */
    private String run(int expectedExit, String arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of("-Djdk.net.hosts.file=hosts", "-jar", JAR.toString()));
        command.addAll(List.of(arguments.split(" ")));
        try (Jvm sample = new Jvm(folder, classical, command)) {
            assertThat(sample.exit()).as(sample.output()).isEqualTo(expectedExit);
            assertThat(sample.output()).doesNotContain(Vault.TOKEN);
            return sample.output();
        }
    }
}
