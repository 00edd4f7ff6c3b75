package service;

import com.amazonaws.client.builder.AwsClientBuilder.EndpointConfiguration;
import com.amazonaws.services.kms.AWSKMSClientBuilder;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import software.amazon.awssdk.services.kms.KmsClient;

/** Makes one call with each of its clients, prints how it went, and ends unless it is a web server too. */
@SpringBootApplication(proxyBeanMethods = false)
public final class Service {
    private Service() {}

    @SuppressWarnings("deprecation") // SDK 1 is, and services still have it.
    public static void main(String[] arguments) {
        ApplicationContext beans = SpringApplication.run(Service.class, arguments);
        Environment settings = beans.getEnvironment();
        call("SDK 2", () -> KmsClient.create().listKeys().keys());
        call(
                "SDK 1",
                () -> AWSKMSClientBuilder.standard()
                        .withEndpointConfiguration(
                                new EndpointConfiguration(settings.getRequiredProperty("service.sdk1"), "us-east-1"))
                        .build()
                        .listKeys()
                        .getKeys());
        call("PostgreSQL", () -> beans.getBean(JdbcTemplate.class).queryForObject("select 6 * 7", Integer.class));
        call(
                "Redis",
                () -> beans.getBean(StringRedisTemplate.class).opsForValue().increment("calls"));
        call(
                "RestClient",
                () -> beans.getBean(RestClient.Builder.class)
                        .build()
                        .get()
                        .uri(settings.getRequiredProperty("service.rest-client"))
                        .retrieve()
                        .body(String.class));
        call(
                "WebClient",
                () -> beans.getBean(WebClient.Builder.class)
                        .build()
                        .get()
                        .uri(settings.getRequiredProperty("service.web-client"))
                        .retrieve()
                        .bodyToMono(String.class)
                        .block());
        if (beans instanceof WebServerApplicationContext web) {
            int port = Objects.requireNonNull(web.getWebServer()).getPort();
            System.out.println("Serving on port " + port);
            return;
        }
        System.exit(0);
    }

    private static void call(String client, Supplier<@Nullable Object> call) {
        try {
            System.out.println(client + " got " + call.get());
        } catch (RuntimeException e) {
            System.out.println(client + " failed: " + NestedExceptionUtils.getMostSpecificCause(e));
        }
    }
}
