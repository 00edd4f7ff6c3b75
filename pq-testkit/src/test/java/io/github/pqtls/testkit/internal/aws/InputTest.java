package io.github.pqtls.testkit.internal.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.TestCa;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class InputTest {
    private static final AwsServices SERVICES = new AwsServices(TestCa.create());
    private static final String KEY = SERVICES.createKey();

    @Property(tries = 1000, seed = "1")
    void membersOfAnyTypeAreNeverAServerError(@ForAll("targets") String target, @ForAll("bodies") String body) {
        assertThat(SERVICES.serve(new AwsRequest(target, "", body.getBytes(UTF_8)))
                        .status())
                .isIn(200, 400);
    }

    @Property(tries = 200, seed = "1")
    void norAreArbitraryBytes(@ForAll("targets") String target, @ForAll byte[] body) {
        assertThat(SERVICES.serve(new AwsRequest(target, "", body)).status()).isIn(200, 400);
    }

    @Provide
    Arbitrary<String> targets() {
        return Arbitraries.of(
                "",
                ".",
                "TrentService.Encrypt",
                "TrentService.Decrypt",
                "TrentService.GenerateDataKey",
                "TrentService.ListKeys",
                "CertificateManager.ImportCertificate",
                "CertificateManager.ListCertificates",
                "CertificateManager.RequestCertificate",
                "secretsmanager.CreateSecret",
                "secretsmanager.PutSecretValue",
                "secretsmanager.GetSecretValue",
                "secretsmanager.DeleteSecret");
    }

    @Provide
    Arbitrary<String> bodies() {
        Arbitrary<String> names = Arbitraries.of(
                "KeyId",
                "Plaintext",
                "CiphertextBlob",
                "EncryptionContext",
                "NumberOfBytes",
                "Limit",
                "Marker",
                "Certificate",
                "Includes",
                "DomainName",
                "Options",
                "Name",
                "SecretId",
                "SecretString",
                "VersionStages",
                "ForceDeleteWithoutRecovery");
        Arbitrary<String> values = Arbitraries.of(
                "null",
                "true",
                "7",
                "-1",
                "0.5",
                "1e999",
                "\"\"",
                "\"AAAA\"",
                "\"a.test\"",
                "\"" + KEY + "\"",
                "[]",
                "[null]",
                "{}",
                "{\"a\":1}");
        return Arbitraries.maps(names, values)
                .ofMaxSize(8)
                .map(members -> members.entrySet().stream()
                        .map(member -> "\"" + member.getKey() + "\":" + member.getValue())
                        .collect(Collectors.joining(",", "{", "}")));
    }
}
