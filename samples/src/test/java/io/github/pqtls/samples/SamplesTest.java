package io.github.pqtls.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestExchange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class SamplesTest {
    private static final String ROLE = "arn:aws:iam::111122223333:role/reader";

    private record Answer(int status, String json) {
        static Answer error(String type) {
            return new Answer(400, "{\"__type\":\"" + type + "\",\"message\":\"Scripted\"}");
        }
    }

    private final Queue<String> operations = new ConcurrentLinkedQueue<>();
    private final Map<String, String> signatures = new ConcurrentHashMap<>();
    /** By operation: what its next call gets instead of the service's answer. */
    private final Map<String, Answer> scripted = new ConcurrentHashMap<>();

    @AutoClose
    private final TestEndpoint endpoint =
            TestEndpoint.builder().handler(this::serve).start();

    @TempDir
    Path folder;

    private void serve(TestExchange exchange) throws IOException {
        String operation = exchange.header("X-Amz-Target")
                .map(target -> target.substring(target.indexOf('.') + 1))
                .orElse("STS");
        operations.add(operation);
        signatures.put(operation, exchange.header("Authorization").orElse(""));
        Answer answer = scripted.remove(operation);
        if (answer == null) {
            exchange.serveAws();
        } else {
            exchange.respond(
                    answer.status(),
                    Map.of("Content-Type", "application/x-amz-json-1.1"),
                    answer.json().getBytes(UTF_8));
        }
    }

    static Stream<String> names() {
        return Launcher.SAMPLES.stream().map(Launcher.Sample::name);
    }

    private static Run against(TestEndpoint endpoint, String name) throws Exception {
        return name.equals("assume-role") ? Run.against(endpoint, name, "--role", ROLE) : Run.against(endpoint, name);
    }

    @ParameterizedTest
    @MethodSource("names")
    void runsOnItsOwnEndpointByDefault(String name) throws Exception {
        Run run = Run.of(name);

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out()).contains("embedded", "X25519MLKEM768").doesNotContain("bills");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            envelope-encryption       |  4 | CreateKey GenerateDataKey Decrypt ScheduleKeyDeletion
            async-envelope-encryption |  4 | CreateKey GenerateDataKey Decrypt ScheduleKeyDeletion
            import-key-material       |  5 | CreateKey GetParametersForImport ImportKeyMaterial Encrypt ScheduleKeyDeletion
            certificates              |  5 | RequestCertificate DescribeCertificate ListCertificates ExportCertificate DeleteCertificate
            secrets                   |  3 | CreateSecret GetSecretValue DeleteSecret
            tuned-service             | 40 | GenerateRandom
            lambda-handler            |  3 | GenerateRandom
            gradual-rollout           | 20 | GenerateRandom
            assume-role               |  2 | STS GenerateRandom
            """)
    void theServerSeesEveryCallOverAHybrid(String name, long requests, String expected) throws Exception {
        Run run = against(endpoint, name);

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(operations.stream().distinct()).containsExactly(expected.split(" "));
        assertThat(endpoint.counts().requestsByGroup()).isEqualTo(Map.of("X25519MLKEM768", requests));
        assertThat(run.out()).contains("creates", "AWS bills", "X25519MLKEM768").doesNotContain("embedded");
        // Key material would show as PEM or as a long run of Base64 or hex.
        assertThat(run.out() + run.err()).doesNotContain("BEGIN", "password-").doesNotContainPattern("[\\w+]{28,}");
    }

    static Stream<String> strictNames() {
        return names().filter(name -> !name.equals("gradual-rollout"));
    }

    @ParameterizedTest
    @MethodSource("strictNames")
    void aClassicalServerGetsNoRequest(String name) throws Exception {
        try (TestEndpoint classical =
                TestEndpoint.builder().groups("x25519", "secp256r1").start()) {
            Run run = against(classical, name);

            assertThat(run.status()).isOne();
            assertThat(run.err().lines()).last(STRING).startsWith(name + ": PqPolicyException: Refused");
            assertThat(classical.counts().requests()).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource("names")
    void aBadFlagRunsNothing(String name) throws Exception {
        for (String flags : List.of(
                "--regoin x",
                "-region x",
                "x",
                "--region",
                "--ca x",
                "--endpoint --ca",
                "--endpoint localhost",
                "--ca x --ca x")) {
            Run run = Run.of((name + " " + flags).split(" "));

            assertThat(run.status()).as(flags).isEqualTo(2);
            assertThat(run.err()).contains(flags.split(" ", -1)[0], "Usage: [--region REGION]");
            assertThat(run.out()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "assume-role, need --role",
        "certificates --import x, needs --key",
        "certificates --key x, needs --key",
        "certificates --import x --key x --arn x, no --arn"
    })
    void flagsThatDoNotFitTogetherRunNothing(String command, String message) throws Exception {
        Run run = Run.against(endpoint, command.split(" "));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
        assertThat(endpoint.counts().accepted()).isZero();
    }

    @Test
    void noNameOrAWrongOneListsTheSamples() throws Exception {
        Run none = Run.of();
        Run wrong = Run.of("secret");

        assertThat(none.status()).isZero();
        assertThat(none.out()).contains(names().toList()).contains("\n  http3 ");
        assertThat(wrong.status()).isEqualTo(2);
        assertThat(wrong.err()).contains("no sample \"secret\"").contains(names().toList());
    }

    @ParameterizedTest
    @CsvSource({
        "envelope-encryption, Decrypt, ScheduleKeyDeletion",
        "async-envelope-encryption, GenerateDataKey, ScheduleKeyDeletion",
        "import-key-material, ImportKeyMaterial, ScheduleKeyDeletion",
        "certificates, ListCertificates, DeleteCertificate",
        "secrets, GetSecretValue, DeleteSecret"
    })
    void cleansUpAfterAFailure(String name, String failing, String cleanUp) throws Exception {
        scripted.put(failing, Answer.error("AccessDeniedException"));

        Run run = Run.against(endpoint, name);

        assertThat(run.status()).isOne();
        assertThat(run.err()).contains("Scripted");
        assertThat(operations).endsWith(failing, cleanUp);
    }

    @ParameterizedTest
    @CsvSource({
        "envelope-encryption, GenerateDataKey, NotFoundException",
        "async-envelope-encryption, GenerateDataKey, NotFoundException",
        "import-key-material, Encrypt, KMSInvalidStateException",
        "certificates, DescribeCertificate, ResourceNotFoundException",
        "secrets, GetSecretValue, ResourceNotFoundException"
    })
    void waitsForANewResourceToAppear(String name, String early, String error) throws Exception {
        scripted.put(early, Answer.error(error));

        Run run = Run.against(endpoint, name);

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(operations).containsSequence(early, early);
    }

    @ParameterizedTest
    @ValueSource(strings = {"envelope-encryption", "async-envelope-encryption"})
    void aFileUpToTheLimitIsOnlyRead(String name) throws Exception {
        for (int size : new int[] {0, 16 << 20}) {
            Path file = Files.write(folder.resolve("my file"), new byte[size]);

            Run run = Run.against(endpoint, name, "--file", file.toString());

            assertThat(run.out()).as(run.err()).contains("Encrypted " + size + " bytes", "matches the original");
            assertThat(Files.readAllBytes(file)).isEqualTo(new byte[size]);
            assertThat(folder.toFile().list()).containsExactly("my file");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"envelope-encryption", "async-envelope-encryption"})
    void aFileThatIsTooLargeOrMissingCreatesNoKey(String name) throws Exception {
        Path large = Files.write(folder.resolve("large"), new byte[(16 << 20) + 1]);
        Path missing = folder.resolve("missing");

        assertThat(Run.against(endpoint, name, "--file", large.toString()).err())
                .contains("limit of 16 MiB");
        assertThat(Run.against(endpoint, name, "--file", missing.toString()).err())
                .contains("NoSuchFileException: " + missing);
        assertThat(operations).isEmpty();
    }

    @Test
    void aCertificateThatAwaitsValidationIsNotExported() throws Exception {
        scripted.put("DescribeCertificate", new Answer(200, "{\"Certificate\":{\"Status\":\"PENDING_VALIDATION\"}}"));

        Run run = Run.against(endpoint, "certificates");

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out()).contains("PENDING_VALIDATION", "Not exported");
        assertThat(operations).endsWith("ListCertificates", "DeleteCertificate");
    }

    @Test
    void anImportedCertificateIsListedButNotExported() throws Exception {
        TestCertificate mine = TestCa.create().issue(KeyType.EC_P256, "mine.example.com");
        Path certificate = Files.writeString(folder.resolve("cert.pem"), mine.certificatePem());
        Path key = Files.writeString(folder.resolve("key.pem"), mine.privateKeyPem());

        Run run = Run.against(endpoint, "certificates", "--import", certificate.toString(), "--key", key.toString());

        assertThat(run.out())
                .as(run.err())
                .contains("mine.example.com: IMPORTED, ISSUED", "Listed arn:", "Not exported");
        assertThat(operations)
                .containsExactly("ImportCertificate", "DescribeCertificate", "ListCertificates", "DeleteCertificate");
    }

    @Test
    void aCertificateOfTheUsersOwnIsExportedAndKept() throws Exception {
        scripted.put("DeleteCertificate", Answer.error("AccessDeniedException"));
        String arn = Run.against(endpoint, "certificates").out().replaceFirst("(?s).*Created (\\S+).*", "$1");
        operations.clear();

        Run run = Run.against(endpoint, "certificates", "--arn", arn);

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(operations).containsExactly("DescribeCertificate", "ListCertificates", "ExportCertificate");
    }

    @Test
    void theRolloutStopsAtPreferWhileTrafficIsClassical() throws Exception {
        try (TestEndpoint classical = TestEndpoint.builder().groups("secp256r1").start()) {
            Run run = Run.against(classical, "gradual-rollout");

            assertThat(run.status()).as(run.err()).isZero();
            assertThat(run.out()).contains("{secp256r1=10}", "Do not require it yet");
            assertThat(classical.counts().requestsByGroup()).isEqualTo(Map.of("secp256r1", 10L));
        }
    }

    @Test
    void theTunedServicesMetricsAgreeWithTheServer() throws Exception {
        Run run = Run.against(endpoint, "tuned-service");

        assertThat(endpoint.counts().handshakes()).isGreaterThanOrEqualTo(8);
        assertThat(run.out())
                .contains(
                        "Warmed up {X25519MLKEM768=8}",
                        "Calls by group: " + endpoint.counts().requestsByGroup(),
                        endpoint.uri().toString());
    }

    @Test
    void lambdaInvocationsShareAConnection() throws Exception {
        Run.against(endpoint, "lambda-handler");

        assertThat(endpoint.counts().requests()).isEqualTo(3);
        assertThat(endpoint.counts().used()).isOne();
    }

    @Test
    void kmsIsCalledWithTheRolesCredentials() throws Exception {
        against(endpoint, "assume-role");

        assertThat(signatures.get("STS")).contains("Credential=test/");
        assertThat(signatures.get("GenerateRandom")).contains("Credential=ASIA");
    }
}
