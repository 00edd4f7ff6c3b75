package io.github.pqtls.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;

/** Starts a real Spring application in this JVM, on configuration files that a test wrote. */
public final class Boot {
    public final Map<String, Object> variables = new HashMap<>();
    public Consumer<SpringApplication> customizer = application -> {};
    public Class<?> source = Application.class;
    private final Path folder;
    private final TestEndpoint server;

    @ImportAutoConfiguration({SslAutoConfiguration.class, PqTlsAutoConfiguration.class})
    static class Application {
        @Bean
        KmsClient kms(Environment environment) {
            return local(KmsClient.builder(), environment.getRequiredProperty("url", URI.class))
                    .build();
        }

        @Bean
        KmsAsyncClient kmsAsync(Environment environment) {
            return local(KmsAsyncClient.builder(), environment.getRequiredProperty("url", URI.class))
                    .build();
        }
    }

    public Boot(Path folder, TestEndpoint server) {
        this.folder = folder;
        this.server = server;
    }

    public static <B extends AwsClientBuilder<B, ?>> B local(B builder, URI uri) {
        return builder.region(Region.US_EAST_1)
                .endpointOverride(uri)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")));
    }

    /** Stores the secret "app", and clears the server's counts. */
    public Boot withSecret() {
        try (SecretsManagerClient secrets = local(SecretsManagerClient.builder(), server.uri())
                .httpClientBuilder(PqHttpClient.builder()
                        .cipherPreference(CipherPreference.preferPostQuantum())
                        .trustedCertificates(server.caFile()))
                .build()) {
            secrets.createSecret(r -> r.name("app").secretString("{\"answer\": \"42\"}"));
        }
        server.reset();
        return this;
    }

    public Boot file(String name, String content) throws IOException {
        Files.writeString(folder.resolve(name), content);
        return this;
    }

    /** The files can use ${url} and ${ca}. */
    public ConfigurableApplicationContext start(String... arguments) {
        SpringApplication application = new SpringApplication(source);
        StandardEnvironment environment = new StandardEnvironment();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        environment.getPropertySources().replace(name, new SystemEnvironmentPropertySource(name, variables));
        application.setEnvironment(environment);
        application.setWebApplicationType(WebApplicationType.NONE);
        application.setBannerMode(Banner.Mode.OFF);
        application.setDefaultProperties(Map.of(
                "spring.config.location",
                "file:" + folder + "/",
                "spring.cloud.aws.endpoint",
                server.uri().toString(),
                "spring.cloud.aws.region.static",
                "us-east-1",
                "spring.cloud.aws.credentials.access-key",
                "test",
                "spring.cloud.aws.credentials.secret-key",
                "test",
                "url",
                server.uri().toString(),
                "ca",
                server.caFile().toString()));
        customizer.accept(application);
        return application.run(arguments);
    }

    /** What the action prints, which is where Boot logs. */
    public static String output(Runnable action) {
        PrintStream usual = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            action.run();
        } finally {
            System.setOut(usual);
        }
        return printed.toString(UTF_8);
    }

    /** What Boot reports of a start that must fail. */
    public String failure(String... arguments) {
        return output(() -> assertThatThrownBy(() -> start(arguments).close()));
    }
}
