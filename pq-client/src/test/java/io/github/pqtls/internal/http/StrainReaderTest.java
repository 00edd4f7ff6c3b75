package io.github.pqtls.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.internal.pool.Strain;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.http.SdkHttpResponse;

class StrainReaderTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            400 |                      | {"__type":"ThrottlingException"}        | THROTTLED
            400 | ThrottlingException: | {}                                      | THROTTLED
            400 |                      | <Error><Code>RequestLimitExceeded       | THROTTLED
            400 |                      | {"__type":"InvalidCiphertextException"} | NONE
            200 |                      | {"SecretString":"ThrottlingException"}  | NONE
            429 |                      | {}                                      | THROTTLED
            503 |                      | {}                                      | THROTTLED
            500 |                      | {}                                      | ERROR
            """)
    void throttlingIsKnownByItsStatusOrItsName(int status, String errorType, String body, Strain expected) {
        StrainReader reader = new StrainReader();
        SdkHttpResponse.Builder response = SdkHttpResponse.builder().statusCode(status);
        if (errorType != null) {
            response.putHeader("X-Amzn-Errortype", errorType);
        }

        reader.onHeaders(response.build());
        for (byte next : body.getBytes(UTF_8)) {
            reader.onBody(new byte[] {next});
        }

        assertThat(reader.strain()).isEqualTo(expected);
    }
}
