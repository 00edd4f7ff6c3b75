package io.github.pqtls.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javax.crypto.Cipher;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.SdkEventLoopGroup;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.AlgorithmSpec;
import software.amazon.awssdk.services.kms.model.DataKeySpec;
import software.amazon.awssdk.services.kms.model.DisabledException;
import software.amazon.awssdk.services.kms.model.DryRunOperationException;
import software.amazon.awssdk.services.kms.model.ExpirationModelType;
import software.amazon.awssdk.services.kms.model.GenerateDataKeyResponse;
import software.amazon.awssdk.services.kms.model.GetParametersForImportResponse;
import software.amazon.awssdk.services.kms.model.ImportKeyMaterialRequest;
import software.amazon.awssdk.services.kms.model.IncorrectKeyException;
import software.amazon.awssdk.services.kms.model.IncorrectKeyMaterialException;
import software.amazon.awssdk.services.kms.model.InvalidCiphertextException;
import software.amazon.awssdk.services.kms.model.InvalidImportTokenException;
import software.amazon.awssdk.services.kms.model.InvalidKeyUsageException;
import software.amazon.awssdk.services.kms.model.InvalidMarkerException;
import software.amazon.awssdk.services.kms.model.KeyListEntry;
import software.amazon.awssdk.services.kms.model.KeyMetadata;
import software.amazon.awssdk.services.kms.model.KeySpec;
import software.amazon.awssdk.services.kms.model.KeyState;
import software.amazon.awssdk.services.kms.model.KmsInvalidStateException;
import software.amazon.awssdk.services.kms.model.NotFoundException;
import software.amazon.awssdk.services.kms.model.OriginType;
import software.amazon.awssdk.services.kms.model.ReEncryptRequest;
import software.amazon.awssdk.services.kms.model.ReEncryptResponse;
import software.amazon.awssdk.services.kms.model.WrappingKeySpec;

@ExtendWith(TestEndpointExtension.class)
class KmsTest {
    private static final SdkBytes SECRET = SdkBytes.fromUtf8String("secret");

    private TestEndpoint endpoint;

    @AutoClose
    private KmsClient kms;

    private String key;

    @BeforeEach
    void connect(TestEndpoint fresh) {
        endpoint = fresh;
        kms = Sdk.sync(KmsClient.builder(), endpoint).build();
        key = endpoint.createKey();
    }

    @Test
    void aDataKeyDecryptsToItself() {
        GenerateDataKeyResponse dataKey = kms.generateDataKey(r -> r.keyId(key).keySpec(DataKeySpec.AES_256));
        assertThat(dataKey.keyId()).isEqualTo(key);
        assertThat(dataKey.plaintext().asByteArray()).hasSize(32);
        assertThat(kms.decrypt(r -> r.ciphertextBlob(dataKey.ciphertextBlob())).plaintext())
                .isEqualTo(dataKey.plaintext());
        assertThat(kms.generateDataKey(r -> r.keyId(key).keySpec(DataKeySpec.AES_256))
                        .plaintext())
                .isNotEqualTo(dataKey.plaintext());
        assertThat(kms.generateDataKey(r -> r.keyId(key).keySpec(DataKeySpec.AES_128))
                        .plaintext()
                        .asByteArray())
                .hasSize(16);
        assertThat(kms.generateDataKey(r -> r.keyId(key).numberOfBytes(1024))
                        .plaintext()
                        .asByteArray())
                .hasSize(1024);
    }

    @Test
    void theContextMustMatchInAnyOrder() {
        SdkBytes blob = kms.encrypt(r ->
                        r.keyId(key).plaintext(SECRET).encryptionContext(new TreeMap<>(Map.of("a", "1", "b", "鍵"))))
                .ciphertextBlob();
        Map<String, String> reversed = new TreeMap<>(Map.of("a", "1", "b", "鍵")).descendingMap();
        assertThat(kms.decrypt(r -> r.ciphertextBlob(blob).encryptionContext(reversed))
                        .plaintext())
                .isEqualTo(SECRET);
        for (Map<String, String> wrong :
                List.of(Map.<String, String>of(), Map.of("a", "1"), Map.of("a", "1b鍵"), Map.of("a", "2", "b", "鍵"))) {
            assertThatThrownBy(() -> kms.decrypt(r -> r.ciphertextBlob(blob).encryptionContext(wrong)))
                    .isInstanceOf(InvalidCiphertextException.class);
        }
    }

    @Test
    void damagedCiphertextAndWrongKeysHaveTypedErrors() {
        SdkBytes blob = kms.encrypt(r -> r.keyId(key).plaintext(SECRET)).ciphertextBlob();
        for (int position : new int[] {0, 20, 30, blob.asByteArray().length - 1}) {
            byte[] damaged = blob.asByteArray();
            damaged[position] ^= 1;
            assertThatThrownBy(() -> kms.decrypt(r -> r.ciphertextBlob(SdkBytes.fromByteArray(damaged))))
                    .isInstanceOf(InvalidCiphertextException.class);
        }
        assertThatThrownBy(() -> kms.decrypt(r -> r.ciphertextBlob(SECRET)))
                .isInstanceOf(InvalidCiphertextException.class);
        assertThatThrownBy(() -> kms.decrypt(r -> r.ciphertextBlob(blob).keyId(endpoint.createKey())))
                .isInstanceOf(IncorrectKeyException.class);
        assertThatThrownBy(() -> kms.encrypt(r -> r.keyId("alias/none").plaintext(SECRET)))
                .isInstanceOf(NotFoundException.class);
    }

    @Test
    void enforcesTheServicesLimits() {
        SdkBytes largest = SdkBytes.fromByteArray(new byte[4096]);
        SdkBytes blob = kms.encrypt(r -> r.keyId(key).plaintext(largest)).ciphertextBlob();
        assertThat(kms.decrypt(r -> r.ciphertextBlob(blob)).plaintext()).isEqualTo(largest);
        Sdk.assertError(
                "ValidationException",
                "4096",
                () -> kms.encrypt(r -> r.keyId(key).plaintext(SdkBytes.fromByteArray(new byte[4097]))));
        Sdk.assertError("ValidationException", "1024", () -> kms.generateRandom(r -> r.numberOfBytes(1025)));
        Sdk.assertError("ValidationException", "either", () -> kms.generateDataKey(r -> r.keyId(key)));
        Sdk.assertError(
                "ValidationException", "SYMMETRIC_DEFAULT", () -> kms.createKey(r -> r.keySpec(KeySpec.RSA_2048)));
        Sdk.assertError(
                "UnknownOperationException", "GenerateMac, GenerateRandom", () -> kms.listGrants(r -> r.keyId(key)));
    }

    @Test
    void describesAndListsKeysInPages() {
        KeyMetadata created =
                kms.createKey(r -> r.description("a \"quoted\" <name>")).keyMetadata();
        assertThat(created.keyState()).isEqualTo(KeyState.ENABLED);
        assertThat(created.description()).isEqualTo("a \"quoted\" <name>");
        assertThat(kms.describeKey(r -> r.keyId(created.keyId())).keyMetadata()).isEqualTo(created);
        String third = endpoint.createKey();
        assertThat(kms.listKeys(r -> r.limit(2)).keys()).hasSize(2);
        assertThat(kms.listKeysPaginator(r -> r.limit(2)).keys())
                .extracting(KeyListEntry::keyArn)
                .containsExactly(key, created.arn(), third);
        assertThatThrownBy(() -> kms.listKeys(r -> r.marker("nonsense"))).isInstanceOf(InvalidMarkerException.class);
    }

    @Test
    void aKeyScheduledForDeletionIsUnusable() {
        assertThat(kms.scheduleKeyDeletion(r -> r.keyId(key).pendingWindowInDays(7))
                        .deletionDate())
                .isBetween(Instant.now().plus(Duration.ofDays(6)), Instant.now().plus(Duration.ofDays(8)));
        assertThat(kms.describeKey(r -> r.keyId(key)).keyMetadata().keyState()).isEqualTo(KeyState.PENDING_DELETION);
        assertThatThrownBy(() -> kms.encrypt(r -> r.keyId(key).plaintext(SECRET)))
                .isInstanceOf(KmsInvalidStateException.class);
    }

    @Test
    void aDisabledKeyIsUnusableUntilEnabled() {
        SdkBytes blob = kms.encrypt(r -> r.keyId(key).plaintext(SECRET)).ciphertextBlob();
        kms.disableKey(r -> r.keyId(key));
        KeyMetadata disabled = kms.describeKey(r -> r.keyId(key)).keyMetadata();
        assertThat(disabled.keyState()).isEqualTo(KeyState.DISABLED);
        assertThat(disabled.enabled()).isFalse();
        assertThatThrownBy(() -> kms.decrypt(r -> r.ciphertextBlob(blob))).isInstanceOf(DisabledException.class);
        assertThatThrownBy(() -> kms.generateDataKey(r -> r.keyId(key).numberOfBytes(1)))
                .isInstanceOf(DisabledException.class);
        kms.enableKey(r -> r.keyId(key));
        assertThat(kms.decrypt(r -> r.ciphertextBlob(blob)).plaintext()).isEqualTo(SECRET);

        kms.scheduleKeyDeletion(r -> r.keyId(key));
        assertThatThrownBy(() -> kms.enableKey(r -> r.keyId(key))).isInstanceOf(KmsInvalidStateException.class);
        String empty =
                kms.createKey(r -> r.origin(OriginType.EXTERNAL)).keyMetadata().arn();
        assertThatThrownBy(() -> kms.disableKey(r -> r.keyId(empty))).isInstanceOf(KmsInvalidStateException.class);
    }

    @Test
    void aDataKeyWithoutPlaintextMovesToAnotherKeyAndContext() {
        Map<String, String> before = Map.of("a", "1");
        Map<String, String> after = Map.of("b", "2");
        String other = endpoint.createKey();
        SdkBytes blob = kms.generateDataKeyWithoutPlaintext(
                        r -> r.keyId(key).keySpec(DataKeySpec.AES_128).encryptionContext(before))
                .ciphertextBlob();
        SdkBytes dataKey = kms.decrypt(r -> r.ciphertextBlob(blob).encryptionContext(before))
                .plaintext();
        assertThat(dataKey.asByteArray()).hasSize(16);

        ReEncryptRequest request = ReEncryptRequest.builder()
                .ciphertextBlob(blob)
                .sourceEncryptionContext(before)
                .destinationKeyId(other)
                .destinationEncryptionContext(after)
                .build();
        ReEncryptResponse moved = kms.reEncrypt(request);
        assertThat(moved.sourceKeyId()).isEqualTo(key);
        assertThat(moved.keyId()).isEqualTo(other);
        assertThatThrownBy(() -> kms.reEncrypt(request.copy(r -> r.sourceKeyId(other))))
                .isInstanceOf(IncorrectKeyException.class);
        assertThatThrownBy(() -> kms.reEncrypt(request.copy(r -> r.sourceEncryptionContext(after))))
                .isInstanceOf(InvalidCiphertextException.class);
        assertThatThrownBy(
                        () -> kms.reEncrypt(request.copy(r -> r.destinationEncryptionAlgorithm("RSAES_OAEP_SHA_256"))))
                .isInstanceOf(InvalidKeyUsageException.class);
        kms.disableKey(r -> r.keyId(key));
        assertThatThrownBy(() -> kms.reEncrypt(request)).isInstanceOf(DisabledException.class);
        assertThat(kms.decrypt(r -> r.ciphertextBlob(moved.ciphertextBlob()).encryptionContext(after))
                        .plaintext())
                .isEqualTo(dataKey);
    }

    @Test
    void anOptionThatCannotBeHonouredIsRejectedAndChangesNothing() {
        Sdk.assertError(
                "ValidationException",
                "cannot honour MultiRegion other than false in CreateKey",
                () -> kms.createKey(r -> r.multiRegion(true)));
        Sdk.assertError(
                "ValidationException", "CustomKeyStoreId", () -> kms.createKey(r -> r.customKeyStoreId("cks-1")));
        Sdk.assertError(
                "ValidationException",
                "Origin EXTERNAL",
                () -> kms.createKey(r -> r.keySpec(KeySpec.HMAC_256)
                        .keyUsage("GENERATE_VERIFY_MAC")
                        .origin(OriginType.EXTERNAL)));
        Sdk.assertError(
                "ValidationException",
                "Recipient",
                () -> kms.generateDataKey(
                        r -> r.keyId(key).numberOfBytes(1).recipient(to -> to.attestationDocument(SECRET))));
        assertThat(kms.listKeys().keys()).hasSize(1);

        KeyMetadata created = kms.createKey(r -> r.multiRegion(false)
                        .policy("{}")
                        .tags(tag -> tag.tagKey("a").tagValue("b")))
                .keyMetadata();
        assertThat(created.multiRegion()).isFalse();
    }

    @Test
    void aDryRunReportsWhatWouldHappen() {
        assertThatThrownBy(() -> kms.encrypt(r -> r.keyId(key).plaintext(SECRET).dryRun(true)))
                .isInstanceOf(DryRunOperationException.class);
        assertThatThrownBy(
                        () -> kms.encrypt(r -> r.keyId("none").plaintext(SECRET).dryRun(true)))
                .isInstanceOf(NotFoundException.class);
        assertThat(kms.encrypt(r -> r.keyId(key).plaintext(SECRET).dryRun(false).grantTokens("a"))
                        .keyId())
                .isEqualTo(key);
    }

    @Test
    void theImportTypeMustFitTheKey() throws Exception {
        String external =
                kms.createKey(r -> r.origin(OriginType.EXTERNAL)).keyMetadata().arn();
        ImportKeyMaterialRequest request =
                importRequest(external, parameters(external), new byte[32], MGF1ParameterSpec.SHA256);
        ImportKeyMaterialRequest asNew = request.copy(r -> r.importType("NEW_KEY_MATERIAL"));
        ImportKeyMaterialRequest asExisting = request.copy(r -> r.importType("EXISTING_KEY_MATERIAL"));
        assertThatThrownBy(() -> kms.importKeyMaterial(asExisting)).isInstanceOf(IncorrectKeyMaterialException.class);
        kms.importKeyMaterial(asNew);
        Sdk.assertError("ValidationException", "does not rotate", () -> kms.importKeyMaterial(asNew));
        kms.disableKey(r -> r.keyId(external));
        kms.importKeyMaterial(asExisting);
        assertThat(kms.describeKey(r -> r.keyId(external)).keyMetadata().keyState())
                .isEqualTo(KeyState.DISABLED);
    }

    @Test
    void importedMaterialLastsAtMostAYearAndEveryAnswerNamesIt() throws Exception {
        String external =
                kms.createKey(r -> r.origin(OriginType.EXTERNAL)).keyMetadata().arn();
        ImportKeyMaterialRequest request = importRequest(
                        external, parameters(external), new byte[32], MGF1ParameterSpec.SHA256)
                .copy(r -> r.expirationModel(ExpirationModelType.KEY_MATERIAL_EXPIRES));
        Instant inAYear = Instant.now().plus(Duration.ofDays(365));
        Sdk.assertError(
                "ValidationException",
                "365 days",
                () -> kms.importKeyMaterial(request.copy(r -> r.validTo(inAYear.plusSeconds(3600)))));
        assertThat(kms.describeKey(r -> r.keyId(external)).keyMetadata().currentKeyMaterialId())
                .isNull();

        String id = kms.importKeyMaterial(request.copy(r -> r.validTo(inAYear))).keyMaterialId();

        var dataKey = kms.generateDataKey(r -> r.keyId(external).numberOfBytes(16));
        var moved =
                kms.reEncrypt(r -> r.ciphertextBlob(dataKey.ciphertextBlob()).destinationKeyId(key));
        assertThat(id).matches("[0-9a-f]{64}");
        assertThat(List.of(
                        dataKey.keyMaterialId(),
                        moved.sourceKeyMaterialId(),
                        kms.decrypt(r -> r.ciphertextBlob(dataKey.ciphertextBlob()))
                                .keyMaterialId(),
                        kms.generateDataKeyWithoutPlaintext(
                                        r -> r.keyId(external).numberOfBytes(16))
                                .keyMaterialId(),
                        kms.describeKey(r -> r.keyId(external)).keyMetadata().currentKeyMaterialId()))
                .containsOnly(id);
        assertThat(moved.destinationKeyMaterialId()).hasSize(64).isNotEqualTo(id);
    }

    @Test
    void importsKeyMaterial() throws Exception {
        String external =
                kms.createKey(r -> r.origin(OriginType.EXTERNAL)).keyMetadata().arn();
        String other =
                kms.createKey(r -> r.origin(OriginType.EXTERNAL)).keyMetadata().arn();
        assertThatThrownBy(() -> kms.encrypt(r -> r.keyId(external).plaintext(SECRET)))
                .isInstanceOf(KmsInvalidStateException.class);
        Sdk.assertError("UnsupportedOperationException", "origin", () -> parameters(key));

        GetParametersForImportResponse parameters = parameters(external);
        byte[] material = new byte[32];
        new Random(1).nextBytes(material);
        assertThatThrownBy(() -> importMaterial(other, parameters, material, MGF1ParameterSpec.SHA256))
                .isInstanceOf(InvalidImportTokenException.class);
        assertThatThrownBy(() -> importMaterial(external, parameters, material, MGF1ParameterSpec.SHA1))
                .isInstanceOf(InvalidCiphertextException.class);
        assertThatThrownBy(() -> importMaterial(external, parameters, new byte[16], MGF1ParameterSpec.SHA256))
                .isInstanceOf(IncorrectKeyMaterialException.class);
        importMaterial(external, parameters, material, MGF1ParameterSpec.SHA256);

        assertThat(kms.describeKey(r -> r.keyId(external)).keyMetadata().keyState())
                .isEqualTo(KeyState.ENABLED);
        SdkBytes blob = kms.encrypt(r -> r.keyId(external).plaintext(SECRET)).ciphertextBlob();
        assertThat(kms.decrypt(r -> r.ciphertextBlob(blob)).plaintext()).isEqualTo(SECRET);
        assertThatThrownBy(() -> importMaterial(external, parameters, new byte[32], MGF1ParameterSpec.SHA256))
                .isInstanceOf(IncorrectKeyMaterialException.class);
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored")
    void servesConcurrentAsyncCalls() {
        // The SDK's own loops take two seconds to close.
        SdkEventLoopGroup loops = SdkEventLoopGroup.builder().numberOfThreads(1).build();
        try (KmsAsyncClient async = Sdk.aimed(KmsAsyncClient.builder(), endpoint.uri())
                .httpClientBuilder(NettyNioAsyncHttpClient.builder()
                        .eventLoopGroup(loops)
                        .maxConcurrency(4)
                        .tlsTrustManagersProvider(endpoint.ca()::trustManagers))
                .build()) {
            List<CompletableFuture<Integer>> sizes = IntStream.rangeClosed(1, 40)
                    .mapToObj(size -> async.generateRandom(r -> r.numberOfBytes(size))
                            .thenApply(response -> response.plaintext().asByteArray().length))
                    .toList();
            assertThat(sizes.stream().map(CompletableFuture::join))
                    .isEqualTo(IntStream.rangeClosed(1, 40).boxed().toList());
            assertThat(endpoint.counts().requests()).isEqualTo(40);
        } finally {
            loops.eventLoopGroup().shutdownGracefully(0, 5, TimeUnit.SECONDS);
        }
    }

    private GetParametersForImportResponse parameters(String keyId) {
        return kms.getParametersForImport(r -> r.keyId(keyId)
                .wrappingAlgorithm(AlgorithmSpec.RSAES_OAEP_SHA_256)
                .wrappingKeySpec(WrappingKeySpec.RSA_2048));
    }

    private void importMaterial(
            String keyId, GetParametersForImportResponse parameters, byte[] material, MGF1ParameterSpec mask)
            throws GeneralSecurityException {
        kms.importKeyMaterial(importRequest(keyId, parameters, material, mask));
    }

    private static ImportKeyMaterialRequest importRequest(
            String keyId, GetParametersForImportResponse parameters, byte[] material, MGF1ParameterSpec mask)
            throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPPadding");
        cipher.init(
                Cipher.ENCRYPT_MODE,
                KeyFactory.getInstance("RSA")
                        .generatePublic(
                                new X509EncodedKeySpec(parameters.publicKey().asByteArray())),
                new OAEPParameterSpec("SHA-256", "MGF1", mask, PSource.PSpecified.DEFAULT));
        SdkBytes wrapped = SdkBytes.fromByteArray(cipher.doFinal(material));
        return ImportKeyMaterialRequest.builder()
                .keyId(keyId)
                .importToken(parameters.importToken())
                .encryptedKeyMaterial(wrapped)
                .expirationModel(ExpirationModelType.KEY_MATERIAL_DOES_NOT_EXPIRE)
                .build();
    }
}
