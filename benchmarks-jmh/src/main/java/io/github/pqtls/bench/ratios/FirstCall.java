package io.github.pqtls.bench.ratios;

import io.github.pqtls.PqHttpClient;
import io.github.pqtls.bench.server.Jvm;
import io.github.pqtls.tuning.PqTuning;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.KmsClientBuilder;
import software.amazon.awssdk.services.kms.model.DataKeySpec;

/**
 * A whole program: it builds one client and makes one call. It then prints the time, and the CPU time that it has used, in
 * milliseconds. It does not use the other suites' builders, which would load every contender's classes.
 */
final class FirstCall {
    private FirstCall() {}

    /** The arguments are the name of a {@code Client}, the URL and the key. The automatic one has the tuner. */
    public static void main(String[] arguments) {
        Jvm.exitWithParent();
        if (!arguments[0].startsWith("PQ_")) {
            Thread.currentThread().setContextClassLoader(new WithoutGuard());
        }
        KmsClientBuilder builder = KmsClient.builder();
        switch (arguments[0]) {
            case "APACHE5" -> builder.httpClientBuilder(Apache5HttpClient.builder());
            case "STOCK_CRT" ->
                builder.httpClientBuilder(AwsCrtHttpClient.builder().postQuantumTlsEnabled(true));
            case "PQ_CRT" -> builder.httpClientBuilder(PqHttpClient.builder());
            default -> builder.httpClientBuilder(PqHttpClient.builder().tuner(PqTuning.auto()));
        }
        builder.endpointOverride(URI.create(arguments[1]))
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("bench", "bench")))
                .build()
                .generateDataKey(request -> request.keyId(arguments[2]).keySpec(DataKeySpec.AES_256));
        System.out.println(System.currentTimeMillis());
        System.out.println(
                ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis());
        System.exit(0);
    }

    /** The users of a stock client do not have our jar, so their SDK finds no interceptor to load. */
    private static final class WithoutGuard extends ClassLoader {
        @Override
        public Enumeration<URL> getResources(String name) throws IOException {
            return name.endsWith("global/handlers/execution.interceptors")
                    ? Collections.emptyEnumeration()
                    : super.getResources(name);
        }
    }
}
