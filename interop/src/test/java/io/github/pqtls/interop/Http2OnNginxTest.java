package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.PqAsyncHttpClient;
import io.github.pqtls.TlsEngine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.services.kms.KmsAsyncClient;

/** An HTTP/2 server that has none of Netty's code, and that ends each connection with a GOAWAY. */
class Http2OnNginxTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource("io.github.pqtls.interop.Sdk#engines")
    void callsAreHybridHttp2AcrossGoaways(TlsEngine engine) throws Exception {
        Assumptions.assumeTrue(engine != TlsEngine.CRT);
        String answer =
                "http2 on; keepalive_requests 10; location / { return 200 '{\"NextMarker\":\"$server_protocol\"}'; }";
        try (Nginx nginx = new Nginx(folder, ServerTls.HYBRID.nginxDirectives() + answer);
                KmsAsyncClient kms = Sdk.at(nginx.uri(), KmsAsyncClient.builder())
                        .httpClientBuilder(PqAsyncHttpClient.builder()
                                .protocol(Protocol.HTTP2)
                                .engine(engine)
                                .tlsNegotiationTimeout(Duration.ofSeconds(30))
                                .trustedCertificates(nginx.ca()))
                        .overrideConfiguration(it -> it.retryStrategy(retries -> retries.maxAttempts(1)))
                        .build()) {
            for (int i = 0; i < 35; i++) {
                assertThat(kms.listKeys().join().nextMarker()).isEqualTo("HTTP/2.0");
            }

            List<Nginx.Request> requests = nginx.stopAfter(35);
            assertThat(requests).hasSize(35).map(Nginx.Request::group).containsOnly("X25519MLKEM768");
            assertThat(requests.stream().map(Nginx.Request::connection).distinct())
                    .hasSize(4);
        }
    }
}
