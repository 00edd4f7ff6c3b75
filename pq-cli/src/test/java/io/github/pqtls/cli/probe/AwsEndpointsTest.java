package io.github.pqtls.cli.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Names only: nothing here is looked up. */
class AwsEndpointsTest {
    @ParameterizedTest
    @CsvSource({
        "kms, us-east-1, false, kms.us-east-1.amazonaws.com",
        "KMS, EU-West-1, true, kms-fips.eu-west-1.amazonaws.com",
        "kms, cn-north-1, false, kms.cn-north-1.amazonaws.com.cn",
        "kms, us-gov-west-1, false, kms.us-gov-west-1.amazonaws.com",
        "kms, us-gov-west-1, true, kms-fips.us-gov-west-1.amazonaws.com",
        "acm, us-gov-west-1, true, acm.us-gov-west-1.amazonaws.com",
        "secretsmanager, us-east-2, true, secretsmanager-fips.us-east-2.amazonaws.com",
        "kms, eusc-de-east-1, false, kms.eusc-de-east-1.amazonaws.eu",
        "kms, cn-south-9, false, kms.cn-south-9.amazonaws.com.cn",
        "sts, us-east-1, false, sts.us-east-1.amazonaws.com",
        "s3, us-east-1, false, s3.us-east-1.amazonaws.com",
        "iam, us-west-2, false, iam.amazonaws.com",
        "brand-new, us-east-1, true, brand-new-fips.us-east-1.amazonaws.com"
    })
    void followsThePartition(String service, String region, boolean fips, String host) {
        assertThat(AwsEndpoints.of(service, region, fips)).hasToString("https://" + host);
    }

    @ParameterizedTest
    @ValueSource(strings = {"us-east1", "us-east-1a", "virginia", ""})
    void rejectsWhatIsNoRegion(String region) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AwsEndpoints.of("kms", region, false))
                .withMessageContaining("us-east-1 or");
    }
}
