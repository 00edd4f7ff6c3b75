package io.github.pqtls.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.net.Socket;
import java.util.Base64;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.bouncycastle.tls.AlertDescription;

/** What {@link OldBouncyCastleTest} runs in a JVM with bcprov 1.78.1. It leaves out the SDK, which is slow to start. */
final class BesideOldBouncyCastle {
    private static final String[] REMEDY = {
        "bcprov 1.78.1 is too old", "bcprov-jdk18on-1.78.1.jar", "org.bouncycastle:bc-jdk18on-bom:"
    };

    private BesideOldBouncyCastle() {}

    public static void main(String[] args) throws Exception {
        try (TestEndpoint endpoint = TestEndpoint.start();
                BoringClient hybrid = new BoringClient(endpoint, "X25519MLKEM768");
                Wire wire = Wire.jdk(endpoint)) {
            assertThat(hybrid.call().group()).isEqualTo("X25519MLKEM768");
            kmsWorks(wire, endpoint.createKey());
            onlyMlDsaKeysAreRefused(wire);
            acmWorks(wire, endpoint.ca());
            aHandshakeThatNeedsBouncyCastleIsRefused(endpoint);
        }
        assertRemedy(() -> TestCa.create(KeyType.ML_DSA_65));
        assertRemedy(() -> TestCa.create().issue(KeyType.ML_DSA_65, "localhost"));
        assertRemedy(() -> TestEndpoint.builder().groups("x25519", "SecP384r1MLKEM1024"));
    }

    private static void kmsWorks(Wire wire, String key) throws IOException {
        JsonObject dataKey = call(wire, "TrentService.GenerateDataKey", Map.of("KeyId", key, "KeySpec", "AES_256"));
        assertThat(call(wire, "TrentService.Decrypt", Map.of("CiphertextBlob", dataKey.get("CiphertextBlob")))
                        .get("Plaintext"))
                .isEqualTo(dataKey.get("Plaintext"));
    }

    private static void onlyMlDsaKeysAreRefused(Wire wire) throws IOException {
        Wire.Response refusal =
                send(wire, "TrentService.CreateKey", Map.of("KeySpec", "ML_DSA_65", "KeyUsage", "SIGN_VERIFY"));
        assertThat(refusal.status()).isEqualTo(400);
        assertThat(refusal.body()).contains(REMEDY);

        JsonObject key = call(
                        wire, "TrentService.CreateKey", Map.of("KeySpec", "ECC_NIST_P256", "KeyUsage", "SIGN_VERIFY"))
                .getAsJsonObject("KeyMetadata");
        JsonObject signed = call(
                wire,
                "TrentService.Sign",
                Map.of("KeyId", key.get("Arn"), "SigningAlgorithm", "ECDSA_SHA_256", "Message", base64("a")));
        assertThat(signed.get("Signature").getAsString()).isBase64();
    }

    private static void acmWorks(Wire wire, TestCa ca) throws IOException {
        JsonObject requested = call(
                wire,
                "CertificateManager.RequestCertificate",
                Map.of("DomainName", "a.test", "Options", Map.of("Export", "ENABLED")));
        JsonObject exported = call(
                wire,
                "CertificateManager.ExportCertificate",
                Map.of("CertificateArn", requested.get("CertificateArn"), "Passphrase", base64("open sesame")));
        assertThat(exported.get("PrivateKey").getAsString()).contains("ENCRYPTED PRIVATE KEY");

        TestCertificate leaf = ca.issue(KeyType.EC_P256, "b.test");
        JsonObject imported = call(
                wire,
                "CertificateManager.ImportCertificate",
                Map.of("Certificate", base64(leaf.certificatePem()), "PrivateKey", base64(leaf.privateKeyPem())));
        assertThat(imported.get("CertificateArn").getAsString()).startsWith("arn:aws:acm:");
    }

    /** No client in this JVM can offer the group, so the hello is written out. */
    private static void aHandshakeThatNeedsBouncyCastleIsRefused(TestEndpoint endpoint) throws IOException {
        String tls13 = "002b0003020304";
        String secP256r1MlKem768AndX25519 = "000a0006000411eb001d";
        String hello =
                "0303" + "00".repeat(32) + "00" + "00021301" + "0100" + "0011" + tls13 + secP256r1MlKem768AndX25519;
        try (Socket socket = Wire.tcp(endpoint)) {
            socket.getOutputStream().write(ByteBufUtil.decodeHexDump("1603010040" + "0100003c" + hello));
            assertThat(socket.getInputStream().readAllBytes())
                    .containsExactly(21, 3, 3, 0, 2, 2, AlertDescription.internal_error);
        }
    }

    private static void assertRemedy(ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(IllegalStateException.class).hasMessageContainingAll(REMEDY);
    }

    private static JsonObject call(Wire wire, String target, Map<String, ?> members) throws IOException {
        Wire.Response response = send(wire, target, members);
        assertThat(response.status()).as(response.body()).isEqualTo(200);
        return JsonParser.parseString(response.body()).getAsJsonObject();
    }

    private static Wire.Response send(Wire wire, String target, Map<String, ?> members) throws IOException {
        return wire.send(Wire.awsRequest(target, new Gson().toJson(members))).response();
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(US_ASCII));
    }
}
