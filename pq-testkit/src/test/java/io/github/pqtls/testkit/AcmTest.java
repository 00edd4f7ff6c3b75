package io.github.pqtls.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.testkit.internal.pki.Keys;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.acm.AcmClient;
import software.amazon.awssdk.services.acm.model.CertificateDetail;
import software.amazon.awssdk.services.acm.model.CertificateExport;
import software.amazon.awssdk.services.acm.model.CertificateStatus;
import software.amazon.awssdk.services.acm.model.CertificateSummary;
import software.amazon.awssdk.services.acm.model.CertificateType;
import software.amazon.awssdk.services.acm.model.ExportCertificateResponse;
import software.amazon.awssdk.services.acm.model.KeyAlgorithm;
import software.amazon.awssdk.services.acm.model.ResourceNotFoundException;

@ExtendWith(TestEndpointExtension.class)
class AcmTest {
    private static final SdkBytes PASSPHRASE = SdkBytes.fromUtf8String("open sesame");

    @AutoClose
    private AcmClient acm;

    @BeforeEach
    void connect(TestEndpoint endpoint) {
        acm = Sdk.sync(AcmClient.builder(), endpoint).build();
    }

    @Test
    void issuesAtOnceAndDeletes(TestEndpoint endpoint) throws Exception {
        String arn = acm.requestCertificate(
                        r -> r.domainName("a.example.test").subjectAlternativeNames("*.example.test"))
                .certificateArn();
        CertificateDetail detail =
                acm.describeCertificate(r -> r.certificateArn(arn)).certificate();
        assertThat(detail.status()).isEqualTo(CertificateStatus.ISSUED);
        assertThat(detail.type()).isEqualTo(CertificateType.AMAZON_ISSUED);
        assertThat(detail.keyAlgorithm()).isEqualTo(KeyAlgorithm.RSA_2048);
        assertThat(detail.subjectAlternativeNames()).containsExactly("a.example.test", "*.example.test");
        X509Certificate certificate =
                parse(acm.getCertificate(r -> r.certificateArn(arn)).certificate());
        certificate.verify(endpoint.ca().certificate().getPublicKey());
        assertThat(detail.notAfter()).isEqualTo(certificate.getNotAfter().toInstant());
        Sdk.assertError(
                "ValidationException",
                "Options.Export",
                () -> acm.exportCertificate(r -> r.certificateArn(arn).passphrase(PASSPHRASE)));
        Sdk.assertError(
                "ValidationException",
                "fully qualified",
                () -> acm.requestCertificate(r -> r.domainName("no spaces.test")));

        acm.deleteCertificate(r -> r.certificateArn(arn));
        assertThatThrownBy(() -> acm.describeCertificate(r -> r.certificateArn(arn)))
                .isInstanceOf(ResourceNotFoundException.class);
    }

    @Test
    void exportsTheKeyUnderThePassphrase(TestEndpoint endpoint) throws Exception {
        String arn = acm.requestCertificate(r -> r.domainName("example.test")
                        .keyAlgorithm(KeyAlgorithm.EC_PRIME256_V1)
                        .options(o -> o.export(CertificateExport.ENABLED)))
                .certificateArn();
        ExportCertificateResponse exported =
                acm.exportCertificate(r -> r.certificateArn(arn).passphrase(PASSPHRASE));
        assertThat(exported.certificateChain()).isEqualTo(endpoint.ca().pem());
        assertThatThrownBy(() -> decrypt(exported.privateKey(), "wrong")).isInstanceOf(PKCSException.class);
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(decrypt(exported.privateKey(), PASSPHRASE.asUtf8String()));
        byte[] proof = signature.sign();
        signature.initVerify(parse(exported.certificate()));
        assertThat(signature.verify(proof)).isTrue();
    }

    @Test
    void importsButNeverExportsWhatWasImported() throws Exception {
        TestCa ca = TestCa.create();
        TestCertificate leaf = ca.issue(KeyType.RSA_2048, "imported.test");
        StringWriter traditional = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(traditional)) {
            writer.writeObject(leaf.privateKey());
        }
        assertThat(traditional.toString()).contains("BEGIN RSA PRIVATE KEY");
        for (String key : List.of(leaf.privateKeyPem(), traditional.toString())) {
            String arn = importCertificate(leaf.certificatePem(), key, ca);
            assertThat(acm.describeCertificate(r -> r.certificateArn(arn))
                            .certificate()
                            .type())
                    .isEqualTo(CertificateType.IMPORTED);
            assertThat(acm.getCertificate(r -> r.certificateArn(arn)).certificate())
                    .isEqualTo(leaf.certificatePem());
            assertThat(acm.getCertificate(r -> r.certificateArn(arn)).certificateChain())
                    .isEqualTo(ca.pem());
            Sdk.assertError(
                    "ValidationException",
                    "it was imported",
                    () -> acm.exportCertificate(r -> r.certificateArn(arn).passphrase(PASSPHRASE)));
        }
    }

    @Test
    void refusesABadImport() {
        TestCa ca = TestCa.create();
        TestCertificate leaf = ca.issue(KeyType.EC_P256, "a.test");
        TestCertificate expired = ca.issueExpired("a.test");
        Sdk.assertError(
                "ValidationException",
                "does not match",
                () -> importCertificate(
                        leaf.certificatePem(),
                        ca.issue(KeyType.EC_P256, "a.test").privateKeyPem(),
                        ca));
        Sdk.assertError(
                "ValidationException",
                "expired",
                () -> importCertificate(expired.certificatePem(), expired.privateKeyPem(), ca));
        Sdk.assertError("ValidationException", "PEM", () -> importCertificate("text", leaf.privateKeyPem(), ca));
        Sdk.assertError("ValidationException", "PEM", () -> importCertificate(leaf.certificatePem(), "text", ca));
        Sdk.assertError(
                "ValidationException",
                "more than one",
                () -> importCertificate(leaf.certificatePem() + ca.pem(), leaf.privateKeyPem(), ca));
    }

    @Test
    void listsInPagesAndOnlyRsaUnlessAsked() {
        Stream.of("a.test", "b.test", "c.test").forEach(name -> acm.requestCertificate(r -> r.domainName(name)));
        acm.requestCertificate(r -> r.domainName("ec.test").keyAlgorithm(KeyAlgorithm.EC_PRIME256_V1));
        assertThat(acm.listCertificatesPaginator(r -> r.maxItems(2)).certificateSummaryList())
                .extracting(CertificateSummary::domainName)
                .containsExactly("a.test", "b.test", "c.test");
        assertThat(acm.listCertificates(r -> r.includes(f -> f.keyTypes(KeyAlgorithm.EC_PRIME256_V1)))
                        .certificateSummaryList())
                .extracting(CertificateSummary::domainName)
                .containsExactly("ec.test");
        assertThat(acm.listCertificates(r -> r.certificateStatuses(CertificateStatus.EXPIRED))
                        .certificateSummaryList())
                .isEmpty();
    }

    @Test
    void issuesOnP384(TestEndpoint endpoint) throws Exception {
        String arn = acm.requestCertificate(r -> r.domainName("a.test").keyAlgorithm(KeyAlgorithm.EC_SECP384_R1))
                .certificateArn();
        X509Certificate certificate =
                parse(acm.getCertificate(r -> r.certificateArn(arn)).certificate());
        certificate.verify(endpoint.ca().certificate().getPublicKey());
        assertThat(((ECPublicKey) certificate.getPublicKey())
                        .getParams()
                        .getOrder()
                        .bitLength())
                .isEqualTo(384);
        assertThat(acm.listCertificates(r -> r.includes(f -> f.keyTypes(KeyAlgorithm.EC_SECP384_R1)))
                        .certificateSummaryList())
                .extracting(CertificateSummary::certificateArn)
                .containsExactly(arn);
    }

    @Test
    void anOptionIsHonouredOrRejected() {
        Sdk.assertError(
                "ValidationException",
                "cannot honour ManagedBy",
                () -> acm.requestCertificate(r -> r.domainName("c.test").managedBy("CLOUDFRONT")));
        Sdk.assertError(
                "ValidationException",
                "cannot honour Includes.keyUsage",
                () -> acm.listCertificates(r -> r.includes(f -> f.keyUsageWithStrings("CRL_SIGNING"))));
        for (int i = 0; i < 2; i++) {
            acm.requestCertificate(
                    r -> r.domainName("a.test").idempotencyToken("same").validationMethod("DNS"));
        }
        acm.requestCertificate(
                r -> r.domainName("b.test").idempotencyToken("same").options(o -> o.export("ENABLED")));
        assertThat(acm.listCertificates(r -> r.sortBy("CREATED_AT")
                                .sortOrder("DESCENDING")
                                .includes(f -> f.keyUsageWithStrings("ANY")))
                        .certificateSummaryList())
                .extracting(CertificateSummary::domainName)
                .containsExactly("b.test", "a.test");
        assertThat(acm.listCertificates(r -> r.includes(f -> f.exportOption("ENABLED")))
                        .certificateSummaryList())
                .extracting(CertificateSummary::domainName)
                .containsExactly("b.test");
    }

    private String importCertificate(String certificate, String key, TestCa ca) {
        return acm.importCertificate(r -> r.certificate(SdkBytes.fromUtf8String(certificate))
                        .privateKey(SdkBytes.fromUtf8String(key))
                        .certificateChain(SdkBytes.fromUtf8String(ca.pem())))
                .certificateArn();
    }

    private static X509Certificate parse(String pem) throws CertificateException {
        return (X509Certificate) CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(pem.getBytes(US_ASCII)));
    }

    private static PrivateKey decrypt(String pem, String passphrase) throws Exception {
        try (PEMParser parser = new PEMParser(new StringReader(pem))) {
            return new JcaPEMKeyConverter()
                    .getPrivateKey(((PKCS8EncryptedPrivateKeyInfo) parser.readObject())
                            .decryptPrivateKeyInfo(new JcePKCSPBEInputDecryptorProviderBuilder()
                                    .setProvider(Keys.bouncyCastle())
                                    .build(passphrase.toCharArray())));
        }
    }
}
