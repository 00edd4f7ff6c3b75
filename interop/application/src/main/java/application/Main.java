package application;

import io.github.pqtls.PqEvidence;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.tuning.PqTuning;
import java.io.IOException;
import java.net.URI;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;

/** Makes one call for each argument: "context" or "sdk", with an engine after a colon if one is to be named. */
public final class Main {
    private static final URI KMS = URI.create(System.getenv("AWS_ENDPOINT_URL"));

    private Main() {}

    public static void main(String[] arguments) throws IOException {
        for (String argument : arguments) {
            String[] parts = argument.split(":", -1);
            TlsEngine engine = parts.length > 1 ? TlsEngine.valueOf(parts[1]) : null;
            System.out.println(parts[0] + " served on " + (parts[0].equals("sdk") ? sdk(engine) : context(engine)));
        }
        System.out.println(PqEvidence.snapshot());
    }

    private static TlsEngine context(@Nullable TlsEngine engine) throws IOException {
        PqSslContext tls = PqSslContext.builder().engine(engine).build();
        HttpsURLConnection call = (HttpsURLConnection) KMS.toURL().openConnection();
        call.setSSLSocketFactory(tls.sslContext().getSocketFactory());
        call.getResponseCode();
        return tls.engine();
    }

    private static TlsEngine sdk(@Nullable TlsEngine engine) {
        try (PqHttpClient http = PqHttpClient.builder()
                        .engine(engine)
                        .tuner(PqTuning.auto())
                        .build();
                KmsClient kms = KmsClient.builder()
                        .httpClient(http)
                        .endpointOverride(KMS)
                        .region(Region.US_EAST_1)
                        .credentialsProvider(
                                StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
                        .build()) {
            kms.generateRandom(request -> request.numberOfBytes(1));
            return http.engine();
        }
    }
}
