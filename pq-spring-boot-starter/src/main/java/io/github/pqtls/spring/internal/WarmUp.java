package io.github.pqtls.spring.internal;

import io.github.pqtls.PqClient;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.guard.SdkClients;
import io.github.pqtls.internal.text.Text;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.client.config.SdkClientConfiguration;
import software.amazon.awssdk.core.client.config.SdkClientOption;

/** Opens connections from each SDK client bean to its endpoint. Boot reports readiness only after its runners. */
public final class WarmUp implements ApplicationRunner, Ordered {
    private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);

    private final ListableBeanFactory beans;
    private final int connections;
    private final List<String> services;

    WarmUp(ListableBeanFactory beans, Environment environment) {
        BoundSettings settings = new BoundSettings(environment);
        String number = Objects.requireNonNullElse(settings.get(BoundSettings.WARM_UP_CONNECTIONS), "0");
        if (!number.matches("\\d{1,9}")) {
            throw new InvalidSettingException(BoundSettings.WARM_UP_CONNECTIONS + ": \"" + number
                    + "\" is not valid. Give a whole number, such as 2.");
        }
        String names = settings.get(BoundSettings.WARM_UP_SERVICES);
        this.beans = beans;
        this.connections = Integer.parseInt(number);
        this.services = names == null
                ? List.of()
                : List.of(names.toLowerCase(Locale.ROOT).split("\\s*,\\s*"));
    }

    @Override
    public void run(ApplicationArguments arguments) {
        if (connections == 0) {
            return;
        }
        List<CompletableFuture<?>> warming = new ArrayList<>();
        Set<String> missing = new TreeSet<>(services);
        for (String bean : beans.getBeanNamesForType(SdkClient.class, false, false)) {
            try {
                SdkClient client = beans.getBean(bean, SdkClient.class);
                CompletableFuture<?> started =
                        services.isEmpty() || services.contains(client.serviceName()) ? start(client) : null;
                if (started != null) {
                    missing.remove(client.serviceName());
                    warming.add(started);
                }
            } catch (BeansException e) {
                LOG.warn("The warm-up leaves out the lazy bean {}: {}", bean, Text.reason(e));
            }
        }

        if (warming.isEmpty() || !missing.isEmpty()) {
            LOG.warn(
                    "The warm-up found no SDK client bean with a pq-tls client of its own{}. For a shared PqClient, call its warmUp method.",
                    missing.isEmpty() ? "" : " for " + missing);
        }
        warming.forEach(CompletableFuture::join);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    /** Null unless the SDK built a pq-tls client for it. */
    private @Nullable CompletableFuture<?> start(SdkClient client) {
        SdkClientConfiguration configuration = SdkClients.configuration(client);
        if (configuration == null) {
            return null;
        }
        Object http = Objects.requireNonNullElse(
                configuration.option(SdkClientOption.SYNC_HTTP_CLIENT),
                configuration.option(SdkClientOption.ASYNC_HTTP_CLIENT));
        return http instanceof PqClient ours
                ? warm(
                        ours,
                        configuration
                                .option(SdkClientOption.CLIENT_ENDPOINT_PROVIDER)
                                .clientEndpoint())
                : null;
    }

    /** A failure only leaves the pool cold, which is no reason to keep the service down. */
    private CompletableFuture<?> warm(PqClient client, URI endpoint) {
        return CompletableFuture.completedFuture(endpoint)
                .thenCompose(target -> client.warmUp(target, connections))
                .exceptionally(failure -> {
                    LOG.warn(
                            "The warm-up of {} failed: {}",
                            Endpoint.of(endpoint),
                            Failures.unwrap(failure).getMessage());
                    return null;
                });
    }
}
