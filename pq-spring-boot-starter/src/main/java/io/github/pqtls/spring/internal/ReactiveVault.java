package io.github.pqtls.spring.internal;

import org.springframework.cloud.vault.config.VaultReactiveAutoConfiguration;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import reactor.core.publisher.Mono;

/** The client for Spring Cloud Vault's reactive half, which logs in for both halves where WebFlux is present. */
final class ReactiveVault extends VaultReactiveAutoConfiguration.ClientHttpConnectorWrapper {
    /** Not typed, so that a caller can be loaded without Spring Cloud and WebFlux. */
    static Object over(VaultHttp http) {
        return new ReactiveVault(http);
    }

    private ReactiveVault(VaultHttp http) {
        super((method, uri, request) -> Mono.defer(() -> {
            JdkClientHttpConnector connector = new JdkClientHttpConnector(http.clientFor(uri));
            http.limitReads(connector::setReadTimeout);
            return connector.connect(method, uri, request);
        }));
    }
}
