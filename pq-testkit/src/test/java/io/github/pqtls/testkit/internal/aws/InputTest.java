package io.github.pqtls.testkit.internal.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.internal.pki.Authority;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class InputTest {
    private static final AwsServices SERVICES = new AwsServices(new Authority(KeyType.EC_P256));
    private static final String KEY = SERVICES.createKey();

    @Property(tries = 1000, seed = "1")
    void membersOfAnyTypeAreNeverAServerError(
            @ForAll("targets") String target, @ForAll("members") Map<String, String> members) {
        // A member of another operation is refused first, and would keep the rest from the handler.
        Map<String, String> left = new HashMap<>(members);
        String refusal = serve(target, left).body();
        left.keySet().removeIf(name -> refusal.contains("cannot honour") && refusal.matches(".* " + name + "[ ,.].*"));
        assertThat(serve(target, members).status()).isIn(200, 400);
        assertThat(serve(target, left).status()).isIn(200, 400);
    }

    private static AwsResponse serve(String target, Map<String, String> members) {
        String body = members.entrySet().stream()
                .map(member -> "\"" + member.getKey() + "\":" + member.getValue())
                .collect(Collectors.joining(",", "{", "}"));
        return SERVICES.serve(new AwsRequest(target, "", body.getBytes(UTF_8)));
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
                "TrentService.CreateKey",
                "TrentService.CreateAlias",
                "TrentService.ListAliases",
                "TrentService.ReEncrypt",
                "TrentService.Sign",
                "TrentService.VerifyMac",
                "CertificateManager.ImportCertificate",
                "CertificateManager.ListCertificates",
                "CertificateManager.RequestCertificate",
                "secretsmanager.CreateSecret",
                "secretsmanager.PutSecretValue",
                "secretsmanager.GetSecretValue",
                "secretsmanager.DeleteSecret");
    }

    @Provide
    Arbitrary<Map<String, String>> members() {
        Arbitrary<String> names = Arbitraries.of(
                "KeyId",
                "Plaintext",
                "AliasName",
                "TargetKeyId",
                "Message",
                "DryRun",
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
        return Arbitraries.maps(names, values).ofMaxSize(8);
    }
}
