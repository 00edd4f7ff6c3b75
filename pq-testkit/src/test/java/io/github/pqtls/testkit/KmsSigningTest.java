package io.github.pqtls.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.testkit.internal.pki.Keys;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.crypto.digests.SHAKEDigest;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.DisabledException;
import software.amazon.awssdk.services.kms.model.GetPublicKeyResponse;
import software.amazon.awssdk.services.kms.model.InvalidKeyUsageException;
import software.amazon.awssdk.services.kms.model.KmsInvalidSignatureException;
import software.amazon.awssdk.services.kms.model.MessageType;
import software.amazon.awssdk.services.kms.model.SignRequest;
import software.amazon.awssdk.services.kms.model.VerifyRequest;

@ExtendWith(TestEndpointExtension.class)
class KmsSigningTest {
    private static final SdkBytes MESSAGE = SdkBytes.fromUtf8String("message");

    @AutoClose
    private KmsClient kms;

    @BeforeEach
    void connect(TestEndpoint endpoint) {
        kms = Sdk.sync(KmsClient.builder(), endpoint).build();
    }

    @Test
    void theJdkVerifiesEveryRsaAlgorithm() throws Exception {
        GetPublicKeyResponse key = create("RSA_2048");
        RSAPublicKey publicKey = (RSAPublicKey) KeyFactory.getInstance("RSA").generatePublic(encoded(key));
        assertThat(publicKey.getModulus().bitLength()).isEqualTo(2048);
        assertThat(key.signingAlgorithms()).hasSize(6);
        for (int bits : new int[] {256, 384, 512}) {
            String hash = "SHA-" + bits;
            Signature pss = Signature.getInstance("RSASSA-PSS");
            pss.setParameter(new PSSParameterSpec(hash, "MGF1", new MGF1ParameterSpec(hash), bits / 8, 1));
            assertSigns(key, "RSASSA_PSS_SHA_" + bits, MessageType.DIGEST, digest(bits), pss, publicKey);
            Signature pkcs1 = Signature.getInstance("SHA" + bits + "withRSA");
            assertSigns(key, "RSASSA_PKCS1_V1_5_SHA_" + bits, MessageType.DIGEST, digest(bits), pkcs1, publicKey);
        }
    }

    @Test
    void theJdkVerifiesEveryCurve() throws Exception {
        for (int curve : new int[] {256, 384, 521}) {
            int bits = Math.min(curve, 512);
            GetPublicKeyResponse key = create("ECC_NIST_P" + curve);
            ECPublicKey publicKey = (ECPublicKey) KeyFactory.getInstance("EC").generatePublic(encoded(key));
            assertThat(publicKey.getParams().getOrder().bitLength()).isEqualTo(curve);
            Signature ecdsa = Signature.getInstance("SHA" + bits + "withECDSA");
            assertSigns(key, "ECDSA_SHA_" + bits, MessageType.DIGEST, digest(bits), ecdsa, publicKey);
        }
    }

    @Test
    void aSignatureOfMuIsAnMlDsaSignatureOfTheMessage() throws Exception {
        for (int set : new int[] {44, 65, 87}) {
            GetPublicKeyResponse key = create("ML_DSA_" + set);
            PublicKey publicKey =
                    KeyFactory.getInstance("ML-DSA", Keys.bouncyCastle()).generatePublic(encoded(key));
            assertThat(publicKey.getAlgorithm()).isEqualTo("ML-DSA-" + set);
            byte[] rawKey = SubjectPublicKeyInfo.getInstance(key.publicKey().asByteArray())
                    .getPublicKeyData()
                    .getBytes();
            // FIPS 204, with an empty context.
            SdkBytes mu = SdkBytes.fromByteArray(shake(shake(rawKey), new byte[2], MESSAGE.asByteArray()));
            Signature mlDsa = Signature.getInstance("ML-DSA-" + set, Keys.bouncyCastle());
            assertSigns(key, "ML_DSA_SHAKE_256", MessageType.EXTERNAL_MU, mu, mlDsa, publicKey);

            SignRequest request = SignRequest.builder()
                    .keyId(key.keyId())
                    .signingAlgorithm("ML_DSA_SHAKE_256")
                    .message(MESSAGE)
                    .build();
            Sdk.assertError(
                    "ValidationException",
                    "Use RAW or EXTERNAL_MU",
                    () -> kms.sign(request.copy(r -> r.messageType(MessageType.DIGEST))));
            Sdk.assertError(
                    "ValidationException",
                    "64 bytes",
                    () -> kms.sign(request.copy(r -> r.messageType(MessageType.EXTERNAL_MU))));
        }
    }

    @Test
    void theKeyAndMessageMustFitTheAlgorithm(TestEndpoint endpoint) {
        String key = create("ECC_NIST_P256").keyId();
        kms.createAlias(r -> r.aliasName("alias/signer").targetKeyId(key));
        SignRequest request = SignRequest.builder()
                .keyId("alias/signer")
                .signingAlgorithm("ECDSA_SHA_256")
                .message(MESSAGE)
                .build();
        SdkBytes signature = kms.sign(request).signature();
        String other = create("ECC_NIST_P256").keyId();
        assertThatThrownBy(() -> kms.verify(r -> r.keyId(other)
                        .signingAlgorithm("ECDSA_SHA_256")
                        .message(MESSAGE)
                        .signature(signature)))
                .isInstanceOf(KmsInvalidSignatureException.class);
        assertThatThrownBy(() -> kms.sign(request.copy(r -> r.signingAlgorithm("ECDSA_SHA_384"))))
                .isInstanceOf(InvalidKeyUsageException.class);
        assertThatThrownBy(() -> kms.sign(request.copy(r -> r.keyId(endpoint.createKey()))))
                .isInstanceOf(InvalidKeyUsageException.class);
        assertThatThrownBy(() -> kms.encrypt(r -> r.keyId(key).plaintext(MESSAGE)))
                .isInstanceOf(InvalidKeyUsageException.class);
        Sdk.assertError(
                "ValidationException",
                "32 bytes",
                () -> kms.sign(request.copy(r -> r.messageType(MessageType.DIGEST))));
        Sdk.assertError(
                "ValidationException",
                "Use RAW or DIGEST",
                () -> kms.sign(request.copy(r -> r.messageType(MessageType.EXTERNAL_MU))));
        Sdk.assertError(
                "UnsupportedOperationException",
                "no public key",
                () -> kms.getPublicKey(r -> r.keyId(endpoint.createKey())));

        kms.disableKey(r -> r.keyId(key));
        assertThatThrownBy(() -> kms.sign(request)).isInstanceOf(DisabledException.class);
        assertThatThrownBy(() -> kms.getPublicKey(r -> r.keyId("alias/signer"))).isInstanceOf(DisabledException.class);
    }

    /** Signs the message and its hashed form. Each signature must pass the verifier, and Verify in the other form. */
    private void assertSigns(
            GetPublicKeyResponse key,
            String algorithm,
            MessageType type,
            SdkBytes hashed,
            Signature verifier,
            PublicKey publicKey)
            throws GeneralSecurityException {
        assertThat(key.signingAlgorithmsAsStrings()).contains(algorithm);
        Map<MessageType, SdkBytes> forms = Map.of(MessageType.RAW, MESSAGE, type, hashed);
        for (MessageType signed : List.of(MessageType.RAW, type)) {
            SdkBytes signature = kms.sign(r -> r.keyId(key.keyId())
                            .signingAlgorithm(algorithm)
                            .messageType(signed)
                            .message(forms.get(signed)))
                    .signature();
            verifier.initVerify(publicKey);
            verifier.update(MESSAGE.asByteArray());
            assertThat(verifier.verify(signature.asByteArray()))
                    .as("%s of %s", algorithm, signed)
                    .isTrue();

            MessageType checked = signed == type ? MessageType.RAW : type;
            VerifyRequest request = VerifyRequest.builder()
                    .keyId(key.keyId())
                    .signingAlgorithm(algorithm)
                    .messageType(checked)
                    .message(forms.get(checked))
                    .signature(signature)
                    .build();
            assertThat(kms.verify(request).signatureValid()).isTrue();
            byte[] changed = request.message().asByteArray();
            changed[0] ^= 1;
            assertThatThrownBy(() -> kms.verify(request.copy(r -> r.message(SdkBytes.fromByteArray(changed)))))
                    .isInstanceOf(KmsInvalidSignatureException.class);
            assertThatThrownBy(() -> kms.verify(request.copy(r -> r.signature(MESSAGE))))
                    .isInstanceOf(KmsInvalidSignatureException.class);
        }
    }

    private GetPublicKeyResponse create(String spec) {
        String arn = kms.createKey(r -> r.keySpec(spec).keyUsage("SIGN_VERIFY"))
                .keyMetadata()
                .arn();
        GetPublicKeyResponse key = kms.getPublicKey(r -> r.keyId(arn));
        assertThat(key.keySpecAsString()).isEqualTo(spec);
        return key;
    }

    private static X509EncodedKeySpec encoded(GetPublicKeyResponse key) {
        return new X509EncodedKeySpec(key.publicKey().asByteArray());
    }

    private static SdkBytes digest(int bits) throws GeneralSecurityException {
        return SdkBytes.fromByteArray(MessageDigest.getInstance("SHA-" + bits).digest(MESSAGE.asByteArray()));
    }

    private static byte[] shake(byte[]... parts) {
        SHAKEDigest shake = new SHAKEDigest(256);
        for (byte[] part : parts) {
            shake.update(part, 0, part.length);
        }
        byte[] hash = new byte[64];
        shake.doFinal(hash, 0, hash.length);
        return hash;
    }
}
