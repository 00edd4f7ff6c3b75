package io.github.pqtls.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.AliasListEntry;
import software.amazon.awssdk.services.kms.model.AlreadyExistsException;
import software.amazon.awssdk.services.kms.model.IncorrectKeyException;
import software.amazon.awssdk.services.kms.model.InvalidAliasNameException;
import software.amazon.awssdk.services.kms.model.InvalidArnException;
import software.amazon.awssdk.services.kms.model.KmsInvalidStateException;
import software.amazon.awssdk.services.kms.model.NotFoundException;

@ExtendWith(TestEndpointExtension.class)
class KmsAliasTest {
    private static final SdkBytes MESSAGE = SdkBytes.fromUtf8String("message");

    @AutoClose
    private KmsClient kms;

    @BeforeEach
    void connect(TestEndpoint endpoint) {
        kms = Sdk.sync(KmsClient.builder(), endpoint).build();
    }

    @Test
    void anAliasStandsForItsKeyByNameAndByArn(TestEndpoint endpoint) {
        String key = endpoint.createKey();
        kms.createAlias(r -> r.aliasName("alias/app/data").targetKeyId(key));
        for (String alias : List.of("alias/app/data", "arn:aws:kms:us-east-1:111122223333:alias/app/data")) {
            assertThat(kms.describeKey(r -> r.keyId(alias)).keyMetadata().arn()).isEqualTo(key);
            assertThat(kms.generateDataKey(r -> r.keyId(alias).numberOfBytes(1)).keyId())
                    .isEqualTo(key);
            SdkBytes blob = kms.encrypt(r -> r.keyId(alias).plaintext(MESSAGE)).ciphertextBlob();
            assertThat(kms.decrypt(r -> r.keyId(alias).ciphertextBlob(blob)).plaintext())
                    .isEqualTo(MESSAGE);
            assertThat(kms.reEncrypt(r ->
                                    r.ciphertextBlob(blob).sourceKeyId(alias).destinationKeyId(alias))
                            .keyId())
                    .isEqualTo(key);
        }
        assertThatThrownBy(() -> kms.describeKey(r -> r.keyId("arn:aws:kms:eu-west-1:111122223333:alias/app/data")))
                .isInstanceOf(NotFoundException.class);
    }

    @Test
    void theOperationsThatManageAKeyTakeNoAlias(TestEndpoint endpoint) {
        kms.createAlias(r -> r.aliasName("alias/a").targetKeyId(endpoint.createKey()));
        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> kms.disableKey(r -> r.keyId("alias/a")),
                () -> kms.enableKey(r -> r.keyId("arn:aws:kms:us-east-1:111122223333:alias/a")),
                () -> kms.scheduleKeyDeletion(r -> r.keyId("alias/a")),
                () -> kms.getParametersForImport(r -> r.keyId("alias/a")),
                () -> kms.importKeyMaterial(r -> r.keyId("alias/a")),
                () -> kms.listAliases(r -> r.keyId("alias/a")))) {
            assertThatThrownBy(call).isInstanceOf(InvalidArnException.class);
        }
        Sdk.assertError(
                "ValidationException",
                "not aliases",
                () -> kms.createAlias(r -> r.aliasName("alias/b").targetKeyId("alias/a")));
        assertThat(kms.describeKey(r -> r.keyId("alias/a")).keyMetadata().enabled())
                .isTrue();
    }

    @Test
    void anAliasMovesOnlyToAKeyOfTheSameUsage(TestEndpoint endpoint) {
        String first = endpoint.createKey();
        String second = endpoint.createKey();
        String hmac = kms.createKey(r -> r.keySpec("HMAC_256").keyUsage("GENERATE_VERIFY_MAC"))
                .keyMetadata()
                .arn();
        kms.createAlias(r -> r.aliasName("alias/a").targetKeyId(first));
        SdkBytes blob = kms.encrypt(r -> r.keyId("alias/a").plaintext(MESSAGE)).ciphertextBlob();
        kms.updateAlias(r -> r.aliasName("alias/a").targetKeyId(second));
        assertThatThrownBy(() -> kms.decrypt(r -> r.keyId("alias/a").ciphertextBlob(blob)))
                .isInstanceOf(IncorrectKeyException.class);
        assertThat(kms.decrypt(r -> r.ciphertextBlob(blob)).keyId()).isEqualTo(first);

        Sdk.assertError(
                "ValidationException",
                "ENCRYPT_DECRYPT",
                () -> kms.updateAlias(r -> r.aliasName("alias/a").targetKeyId(hmac)));
        kms.scheduleKeyDeletion(r -> r.keyId(first));
        assertThatThrownBy(() -> kms.updateAlias(r -> r.aliasName("alias/a").targetKeyId(first)))
                .isInstanceOf(KmsInvalidStateException.class);
        assertThatThrownBy(() -> kms.updateAlias(r -> r.aliasName("alias/none").targetKeyId(second)))
                .isInstanceOf(NotFoundException.class);
        assertThat(kms.describeKey(r -> r.keyId("alias/a")).keyMetadata().arn()).isEqualTo(second);
    }

    @Test
    void createsListsAndDeletes(TestEndpoint endpoint) {
        String key = kms.createKey().keyMetadata().keyId();
        kms.createAlias(r -> r.aliasName("alias/a").targetKeyId(key));
        kms.createAlias(r -> r.aliasName("alias/b").targetKeyId(endpoint.createKey()));
        assertThatThrownBy(() -> kms.createAlias(r -> r.aliasName("alias/b").targetKeyId(key)))
                .isInstanceOf(AlreadyExistsException.class);
        for (String name : List.of("c", "alias/", "alias/aws/s3", "alias/a b")) {
            assertThatThrownBy(() -> kms.createAlias(r -> r.aliasName(name).targetKeyId(key)))
                    .isInstanceOf(InvalidAliasNameException.class);
        }
        assertThat(kms.listAliasesPaginator(r -> r.limit(1)).aliases())
                .extracting(AliasListEntry::aliasName)
                .containsExactly("alias/a", "alias/b");
        assertThat(kms.listAliases(r -> r.keyId(key)).aliases()).singleElement().satisfies(alias -> {
            assertThat(alias.aliasArn()).isEqualTo("arn:aws:kms:us-east-1:111122223333:alias/a");
            assertThat(alias.targetKeyId()).isEqualTo(key);
        });

        kms.deleteAlias(r -> r.aliasName("alias/a"));
        assertThatThrownBy(() -> kms.describeKey(r -> r.keyId("alias/a"))).isInstanceOf(NotFoundException.class);
        assertThatThrownBy(() -> kms.deleteAlias(r -> r.aliasName("alias/a"))).isInstanceOf(NotFoundException.class);
    }
}
