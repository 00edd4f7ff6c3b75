package io.github.pqtls.samples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.pqtls.PqHttpClient;
import io.github.pqtls.PqPolicyException;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestEndpointExtension;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.DataKeySpec;

/**
 * A test for your own project. It proves, from the server's side, that data keys travel over post-quantum TLS or not
 * at all, with no Docker and no AWS account.
 *
 * <p>Dependencies, of which the testkit and JUnit can have the scope {@code test}:
 *
 * <pre>
 * io.github.pqtls:pq-client:0.3.0
 * io.github.pqtls:pq-testkit:0.3.0
 * software.amazon.awssdk:kms:2.59.7
 * org.junit.jupiter:junit-jupiter:5.14.5
 * </pre>
 */
class DataKeysTest {
    @Test
    @ExtendWith(TestEndpointExtension.class)
    void dataKeysTravelOverPostQuantumTls(TestEndpoint endpoint) {
        String keyId = endpoint.createKey();
        try (KmsClient kms = kms(endpoint)) {
            kms.generateDataKey(r -> r.keyId(keyId).keySpec(DataKeySpec.AES_256));
        }
        assertEquals(Map.of("X25519MLKEM768", 1L), endpoint.counts().requestsByGroup());
    }

    @Test
    void aClassicalEndpointGetsNoRequest() {
        try (TestEndpoint endpoint =
                        TestEndpoint.builder().groups("x25519", "secp256r1").start();
                KmsClient kms = kms(endpoint)) {
            String keyId = endpoint.createKey();
            assertThrows(
                    PqPolicyException.class,
                    () -> kms.generateDataKey(r -> r.keyId(keyId).keySpec(DataKeySpec.AES_256)));
            assertEquals(0, endpoint.counts().requests());
        }
    }

    /** Call your application's own factory here, so that the test fails if someone weakens it. */
    private static KmsClient kms(TestEndpoint endpoint) {
        return KmsClient.builder()
                .httpClientBuilder(PqHttpClient.builder().trustedCertificates(endpoint.caFile()))
                .endpointOverride(endpoint.uri())
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
                .build();
    }
}
