package io.github.pqtls.bench.ratios;

import io.github.pqtls.PqHttpClient;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.bench.server.Jvm;
import java.net.URI;
import java.nio.file.Path;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.DataKeySpec;

/**
 * A whole program: it builds one client, makes one call and prints its CPU time in milliseconds. It does not use the
 * other suites' builders, which would load every contender's classes.
 */
final class FirstCall {
    static final String STOCK = "stock";

    private FirstCall() {}

    /** The arguments are an engine or {@link #STOCK}, the URL, the CA file and the key. */
    public static void main(String[] arguments) {
        Jvm.exitWithParent();
        SdkHttpClient http = arguments[0].equals(STOCK)
                ? AwsCrtHttpClient.builder().postQuantumTlsEnabled(true).build()
                : PqHttpClient.builder()
                        .engine(TlsEngine.valueOf(arguments[0]))
                        .trustedCertificates(Path.of(arguments[2]))
                        .build();
        KmsClient.builder()
                .httpClient(http)
                .endpointOverride(URI.create(arguments[1]))
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("bench", "bench")))
                .build()
                .generateDataKey(request -> request.keyId(arguments[3]).keySpec(DataKeySpec.AES_256));
        System.out.println(
                ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis());
        System.exit(0);
    }
}
