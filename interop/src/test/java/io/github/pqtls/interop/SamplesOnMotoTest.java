package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.PqHttpClient;
import io.github.pqtls.interop.Nginx.Request;
import io.github.pqtls.samples.AsyncEnvelopeEncryption;
import io.github.pqtls.samples.Certificates;
import io.github.pqtls.samples.EnvelopeEncryption;
import io.github.pqtls.samples.ImportKeyMaterial;
import io.github.pqtls.samples.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.acm.AcmClient;
import software.amazon.awssdk.services.kms.model.KmsException;

/** The samples against services that this project did not write. A sample throws if what it reads back differs. */
@ExtendWith(Moto.Shared.class)
class SamplesOnMotoTest {
    @TempDir
    Path folder;

    @AutoClose
    private Nginx nginx;

    @BeforeEach
    void start(Moto moto) throws IOException {
        nginx = moto.behindNginx(folder);
    }

    @Test
    void envelopeEncryption() throws IOException {
        EnvelopeEncryption.main(flags());

        assertServed("CreateKey", "GenerateDataKey", "Decrypt", "ScheduleKeyDeletion");
    }

    @Test
    void asyncEnvelopeEncryption() throws IOException {
        AsyncEnvelopeEncryption.main(flags());

        assertServed("CreateKey", "GenerateDataKey", "Decrypt", "ScheduleKeyDeletion");
    }

    /** moto has neither GetParametersForImport nor ImportKeyMaterial, so only the testkit runs this sample to its end. */
    @Test
    void importKeyMaterialStopsWhereMotoDoesAndCleansUp(Moto moto) {
        assertThatThrownBy(() -> ImportKeyMaterial.main(flags())).isInstanceOf(KmsException.class);

        assertThat(moto.output()).contains("get_parameters_for_import action has not been implemented");
        // The sample tries a call that gets a 500 eight times.
        assertThat(hybridCalls(10).stream().distinct())
                .containsExactly("CreateKey 200", "GetParametersForImport 500", "ScheduleKeyDeletion 200");
    }

    /** As on AWS, a requested certificate awaits validation. */
    @Test
    void aRequestedCertificate() throws IOException {
        Certificates.main(flags());

        assertServed("RequestCertificate", "DescribeCertificate", "ListCertificates", "DeleteCertificate");
    }

    @Test
    void anImportedCertificate() throws IOException {
        Pki pki = Pki.in(folder);

        Certificates.main(flags(
                "--import", pki.certificate().toString(), "--key", pki.key().toString()));

        assertServed("ImportCertificate", "DescribeCertificate", "ListCertificates", "DeleteCertificate");
    }

    /** A private CA's certificate needs no validation. */
    @Test
    void anExportedCertificate() throws IOException {
        try (AcmClient acm = Sdk.at(nginx.uri(), AcmClient.builder())
                .httpClientBuilder(PqHttpClient.builder().trustedCertificates(nginx.ca()))
                .build()) {
            String ca =
                    "arn:aws:acm-pca:us-east-1:123456789012:certificate-authority/12345678-1234-1234-1234-123456789012";
            String arn = acm.requestCertificate(
                            r -> r.domainName("private.example.com").certificateAuthorityArn(ca))
                    .certificateArn();

            Certificates.main(flags("--arn", arn));
        }

        assertServed("RequestCertificate", "DescribeCertificate", "ListCertificates", "ExportCertificate");
    }

    @Test
    void secrets() {
        Secrets.main(flags());

        assertServed("CreateSecret", "GetSecretValue", "DeleteSecret");
    }

    private String[] flags(String... own) {
        return Stream.concat(
                        Stream.of(
                                "--endpoint",
                                nginx.uri().toString(),
                                "--ca",
                                nginx.ca().toString()),
                        Stream.of(own))
                .toArray(String[]::new);
    }

    private void assertServed(String... operations) {
        assertThat(hybridCalls(operations.length))
                .isEqualTo(Stream.of(operations)
                        .map(operation -> operation + " 200")
                        .toList());
    }

    private List<String> hybridCalls(int count) {
        List<Request> seen = nginx.stopAfter(count);
        assertThat(seen).extracting(Request::group).containsOnly("X25519MLKEM768");
        return seen.stream()
                .map(request -> request.target().replaceFirst(".*\\.", "") + " " + request.status())
                .toList();
    }
}
