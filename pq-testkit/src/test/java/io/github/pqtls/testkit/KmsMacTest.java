package io.github.pqtls.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.DisabledException;
import software.amazon.awssdk.services.kms.model.InvalidKeyUsageException;
import software.amazon.awssdk.services.kms.model.KeyMetadata;
import software.amazon.awssdk.services.kms.model.KmsInvalidMacException;
import software.amazon.awssdk.services.kms.model.VerifyMacRequest;

@ExtendWith(TestEndpointExtension.class)
class KmsMacTest {
    private static final SdkBytes MESSAGE = SdkBytes.fromUtf8String("message");

    @AutoClose
    private KmsClient kms;

    @BeforeEach
    void connect(TestEndpoint endpoint) {
        kms = Sdk.sync(KmsClient.builder(), endpoint).build();
    }

    @Test
    void aMacVerifiesOnlyForItsKeyAndMessage() {
        for (int bits : new int[] {224, 256, 384, 512}) {
            KeyMetadata key = create(bits);
            String algorithm = "HMAC_SHA_" + bits;
            assertThat(key.macAlgorithmsAsStrings()).containsExactly(algorithm);
            SdkBytes mac = kms.generateMac(
                            r -> r.keyId(key.arn()).macAlgorithm(algorithm).message(MESSAGE))
                    .mac();
            assertThat(mac.asByteArray()).hasSize(bits / 8);

            kms.createAlias(r -> r.aliasName("alias/" + bits).targetKeyId(key.arn()));
            VerifyMacRequest request = VerifyMacRequest.builder()
                    .keyId("alias/" + bits)
                    .macAlgorithm(algorithm)
                    .message(MESSAGE)
                    .mac(mac)
                    .build();
            assertThat(kms.verifyMac(request).macValid()).isTrue();
            assertThatThrownBy(() -> kms.verifyMac(request.copy(r -> r.message(mac))))
                    .isInstanceOf(KmsInvalidMacException.class);
            assertThatThrownBy(() ->
                            kms.verifyMac(request.copy(r -> r.keyId(create(bits).arn()))))
                    .isInstanceOf(KmsInvalidMacException.class);
        }
    }

    @Test
    void theKeyMustFitTheOperation(TestEndpoint endpoint) {
        String key = create(256).arn();
        assertThatThrownBy(() -> kms.generateMac(
                        r -> r.keyId(key).macAlgorithm("HMAC_SHA_512").message(MESSAGE)))
                .isInstanceOf(InvalidKeyUsageException.class);
        assertThatThrownBy(() -> kms.generateMac(r -> r.keyId(endpoint.createKey())
                        .macAlgorithm("HMAC_SHA_256")
                        .message(MESSAGE)))
                .isInstanceOf(InvalidKeyUsageException.class);
        assertThatThrownBy(() -> kms.encrypt(r -> r.keyId(key).plaintext(MESSAGE)))
                .isInstanceOf(InvalidKeyUsageException.class);
        kms.disableKey(r -> r.keyId(key));
        assertThatThrownBy(() -> kms.generateMac(
                        r -> r.keyId(key).macAlgorithm("HMAC_SHA_256").message(MESSAGE)))
                .isInstanceOf(DisabledException.class);
    }

    private KeyMetadata create(int bits) {
        return kms.createKey(r -> r.keySpec("HMAC_" + bits).keyUsage("GENERATE_VERIFY_MAC"))
                .keyMetadata();
    }
}
