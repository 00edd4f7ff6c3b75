package io.github.pqtls.testkit.internal.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.internal.pki.Authority;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkPojo;

class MembersTest {
    private final Authority ca = new Authority(KeyType.EC_P256);
    private final AwsServices services = new AwsServices(ca);

    /** If a newer SDK fails this, honour or ignore its new member, or add it here and to the manual. */
    @Test
    void ofAllThatTheSdkCanSendOnlyTheseAreRefused() throws Exception {
        KmsStore keys = new KmsStore();
        assertThat(refused("kms", "TrentService", Kms.operations(keys).keySet()))
                .containsExactlyInAnyOrder(
                        "CreateKey MultiRegion",
                        "CreateKey CustomKeyStoreId",
                        "CreateKey XksKeyId",
                        "Decrypt Recipient",
                        "Decrypt DryRunModifiers",
                        "ReEncrypt DryRunModifiers",
                        "GenerateDataKey Recipient",
                        "GenerateRandom Recipient",
                        "GenerateRandom CustomKeyStoreId",
                        "ImportKeyMaterial KeyMaterialId");
        assertThat(refused("acm", "CertificateManager", new Acm(ca).operations().keySet()))
                .containsExactlyInAnyOrder(
                        "RequestCertificate ManagedBy",
                        "RequestCertificate CertificateUsage",
                        "RequestCertificate RootHierarchyType",
                        "ListCertificates RootHierarchyTypes");
        assertThat(refused(
                        "secretsmanager",
                        "secretsmanager",
                        new SecretsManager(keys).operations().keySet()))
                .containsExactlyInAnyOrder("CreateSecret AddReplicaRegions", "CreateSecret CrossAccountPrimaryARN");
        assertThat(members("sts", "AssumeRole"))
                .filteredOn(member ->
                        answer("", "Action=AssumeRole&" + member + "=1").contains("cannot honour"))
                .containsExactly("MinimumSessionTokenSize");
    }

    @Test
    void aMemberFromTheFutureIsRefusedWithoutItsValue() {
        Map.of(
                        "TrentService.CreateKey", "{\"Novel\":\"hunter2\"}",
                        "CertificateManager.RequestCertificate", "{\"Options\":{\"Novel\":[\"hunter2\"]}}",
                        "", "Action=GetCallerIdentity&Novel=hunter2")
                .forEach((target, body) -> assertThat(answer(target, body))
                        .contains("cannot honour", "Novel", "Leave that out")
                        .doesNotContain("hunter2"));
    }

    @Test
    void filtersOfWhatTheTestkitNeverHasMatchNothing() {
        String key = services.createKey();
        assertThat(answer("TrentService.ListKeys", "{\"ResourceOwners\":[\"SELF\"]}"))
                .contains(key);
        assertThat(answer("TrentService.ListKeys", "{\"ResourceOwners\":[\"OTHER_ACCOUNTS_VIA_RAM\"]}"))
                .contains("\"Keys\":[]");
        answer("CertificateManager.RequestCertificate", "{\"DomainName\":\"a.test\"}");
        String list = "CertificateManager.ListCertificates";
        assertThat(answer(list, "{\"CertificateKeyPairOrigins\":[\"AWS_MANAGED\"]}"))
                .contains("a.test");
        assertThat(answer(list, "{\"CertificateKeyPairOrigins\":[\"ACME\"]}")).contains("List\":[]");
    }

    private List<String> refused(String sdkPackage, String service, Set<String> operations) throws Exception {
        List<String> refused = new ArrayList<>();
        for (String operation : operations) {
            for (String member : members(sdkPackage, operation)) {
                if (answer(service + "." + operation, "{\"" + member + "\":true}")
                        .contains("cannot honour")) {
                    refused.add(operation + " " + member);
                }
            }
        }
        return refused;
    }

    private static List<String> members(String sdkPackage, String operation) throws Exception {
        Class<?> request =
                Class.forName("software.amazon.awssdk.services." + sdkPackage + ".model." + operation + "Request");
        return ((SdkPojo) request.getMethod("builder").invoke(null))
                .sdkFields().stream().map(SdkField::locationName).toList();
    }

    private String answer(String target, String body) {
        return services.serve(new AwsRequest(target, "", body.getBytes(UTF_8))).body();
    }
}
