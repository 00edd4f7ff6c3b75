package io.github.pqtls.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;
import software.amazon.awssdk.services.secretsmanager.model.CreateSecretResponse;
import software.amazon.awssdk.services.secretsmanager.model.DecryptionFailureException;
import software.amazon.awssdk.services.secretsmanager.model.EncryptionFailureException;
import software.amazon.awssdk.services.secretsmanager.model.InvalidParameterException;
import software.amazon.awssdk.services.secretsmanager.model.InvalidRequestException;
import software.amazon.awssdk.services.secretsmanager.model.ResourceExistsException;
import software.amazon.awssdk.services.secretsmanager.model.ResourceNotFoundException;

@ExtendWith(TestEndpointExtension.class)
class SecretsManagerTest {
    @AutoClose
    private SecretsManagerClient secrets;

    @BeforeEach
    void connect(TestEndpoint endpoint) {
        secrets = Sdk.sync(SecretsManagerClient.builder(), endpoint).build();
    }

    @Test
    void aNewValueBecomesCurrentAndTheOldOnePrevious() {
        String text = "{\"pass\": \"<ü>\\n鍵\"}";
        SdkBytes binary = SdkBytes.fromByteArray(new byte[] {0, -1, 2});
        CreateSecretResponse created =
                secrets.createSecret(r -> r.name("app/db").secretString(text));
        assertThat(secrets.getSecretValue(r -> r.secretId(created.arn())).secretString())
                .isEqualTo(text);

        assertThat(secrets.putSecretValue(r -> r.secretId("app/db").secretBinary(binary))
                        .versionStages())
                .containsExactly("AWSCURRENT");
        secrets.putSecretValue(r -> r.secretId("app/db").secretString("next").versionStages("AWSPENDING"));
        assertThat(secrets.getSecretValue(r -> r.secretId("app/db")).secretBinary())
                .isEqualTo(binary);
        assertThat(secrets.getSecretValue(r -> r.secretId("app/db").versionStage("AWSPREVIOUS"))
                        .secretString())
                .isEqualTo(text);
        assertThat(secrets.getSecretValue(r -> r.secretId("app/db").versionId(created.versionId()))
                        .versionStages())
                .containsExactly("AWSPREVIOUS");
        assertThatThrownBy(
                        () -> secrets.getSecretValue(r -> r.secretId("app/db").versionStage("none")))
                .isInstanceOf(ResourceNotFoundException.class);
    }

    @Test
    void aRetryIsHarmlessButADuplicateIsNot() {
        String token = UUID.randomUUID().toString();
        String arn = secrets.createSecret(r -> r.name("a").secretString("1").clientRequestToken(token))
                .arn();
        assertThat(secrets.createSecret(r -> r.name("a").secretString("1").clientRequestToken(token))
                        .arn())
                .isEqualTo(arn);
        assertThatThrownBy(() -> secrets.createSecret(r -> r.name("a").secretString("1")))
                .isInstanceOf(ResourceExistsException.class);
        assertThatThrownBy(() -> secrets.putSecretValue(
                        r -> r.secretId("a").secretString("2").clientRequestToken(token)))
                .isInstanceOf(ResourceExistsException.class);
        Sdk.assertError(
                "ValidationException",
                "65536",
                () -> secrets.putSecretValue(r -> r.secretId("a").secretString("x".repeat(65_537))));
    }

    @Test
    void anArnWithoutItsSuffixFindsTheSecret() {
        String arn =
                secrets.createSecret(r -> r.name("app/db").secretString("1")).arn();
        String partial = arn.substring(0, arn.length() - "-123456".length());
        secrets.putSecretValue(r -> r.secretId(partial).secretString("2"));
        assertThat(secrets.getSecretValue(r -> r.secretId(partial)).arn()).isEqualTo(arn);
        assertThat(secrets.getSecretValue(r -> r.secretId(arn)).secretString()).isEqualTo("2");
        for (String wrong :
                List.of(partial + "-zzzzzz", partial.replace("/db", "/d"), partial.replace("east", "west"))) {
            assertThatThrownBy(() -> secrets.getSecretValue(r -> r.secretId(wrong)))
                    .isInstanceOf(ResourceNotFoundException.class);
        }
        secrets.deleteSecret(r -> r.secretId(partial).forceDeleteWithoutRecovery(true));
        assertThatThrownBy(() -> secrets.getSecretValue(r -> r.secretId(arn)))
                .isInstanceOf(ResourceNotFoundException.class);
    }

    @Test
    void replicasAreRejectedBeforeTheNameIsTaken() {
        Sdk.assertError(
                "ValidationException",
                "cannot honour AddReplicaRegions",
                () -> secrets.createSecret(r -> r.name("a").addReplicaRegions(to -> to.region("eu-west-1"))));
        assertThat(secrets.createSecret(r -> r.name("a")
                                .addReplicaRegions(List.of())
                                .description("d")
                                .kmsKeyId("alias/elsewhere")
                                .secretString("1"))
                        .name())
                .isEqualTo("a");
    }

    @Test
    void aSecretIsOutOfReachWhileItsKeyIsDisabled(TestEndpoint endpoint) {
        String key = endpoint.createKey();
        secrets.createSecret(r -> r.name("a").secretString("1").kmsKeyId(key));
        try (KmsClient kms = Sdk.sync(KmsClient.builder(), endpoint).build()) {
            kms.disableKey(r -> r.keyId(key));
            assertThatThrownBy(() -> secrets.getSecretValue(r -> r.secretId("a")))
                    .isInstanceOf(DecryptionFailureException.class);
            assertThatThrownBy(() -> secrets.putSecretValue(r -> r.secretId("a").secretString("2")))
                    .isInstanceOf(EncryptionFailureException.class);
            assertThatThrownBy(() -> secrets.createSecret(
                            r -> r.name("b").secretString("1").kmsKeyId(key)))
                    .isInstanceOf(EncryptionFailureException.class);
            kms.enableKey(r -> r.keyId(key));
        }
        assertThat(secrets.getSecretValue(r -> r.secretId("a")).secretString()).isEqualTo("1");
        assertThat(secrets.createSecret(r -> r.name("b")).name()).isEqualTo("b");
    }

    @Test
    void deletionHoldsTheNameUnlessForced() {
        secrets.createSecret(r -> r.name("a").secretString("1"));
        assertThatThrownBy(() -> secrets.deleteSecret(r -> r.secretId("a").recoveryWindowInDays(1L)))
                .isInstanceOf(InvalidParameterException.class);
        secrets.deleteSecret(r -> r.secretId("a"));
        assertThatThrownBy(() -> secrets.getSecretValue(r -> r.secretId("a")))
                .isInstanceOf(InvalidRequestException.class);
        assertThatThrownBy(() -> secrets.createSecret(r -> r.name("a"))).isInstanceOf(InvalidRequestException.class);
        secrets.deleteSecret(r -> r.secretId("a").forceDeleteWithoutRecovery(true));
        assertThatThrownBy(() -> secrets.getSecretValue(r -> r.secretId("a")))
                .isInstanceOf(ResourceNotFoundException.class);
    }
}
