package io.github.pqtls.spring.internal;

import org.springframework.cloud.vault.config.VaultReactiveAutoConfiguration;
import org.springframework.http.client.reactive.JdkClientHttpConnector;

/** The client for Spring Cloud Vault's reactive half, which logs in for both halves where WebFlux is present. */
final class ReactiveVault extends VaultReactiveAutoConfiguration.ClientHttpConnectorWrapper {
    /** Not typed, so that a caller can be loaded without Spring Cloud and WebFlux. */
    static Object over(VaultHttp http) {
        JdkClientHttpConnector connector = new JdkClientHttpConnector(http.client());
        http.limitReads(connector::setReadTimeout);
        return new ReactiveVault(connector);
    }

    private ReactiveVault(JdkClientHttpConnector connector) {
        super(connector);
    }
}
