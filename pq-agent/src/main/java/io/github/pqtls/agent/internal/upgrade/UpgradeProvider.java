package io.github.pqtls.agent.internal.upgrade;

import io.github.pqtls.internal.evidence.Version;
import io.github.pqtls.internal.policy.AgentPolicy;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContextSpi;
import org.jspecify.annotations.Nullable;

/** Has SunJSSE's contexts for TLS, each wrapped. DTLS stays SunJSSE's. */
final class UpgradeProvider extends Provider {
    static final String NAME = "PqTlsUpgrade";
    private static final long serialVersionUID = 1L;

    UpgradeProvider(Provider jdk, AgentPolicy policy) {
        super(NAME, Version.CURRENT, "SunJSSE, with a post-quantum key exchange for clients");
        for (String name : List.of("Default", "TLS", "SSL", "TLSv1.3", "TLSv1.2", "TLSv1.1", "TLSv1", "SSLv3")) {
            offer(
                    jdk.getService("SSLContext", name),
                    name,
                    spi -> new UpgradedContext((SSLContextSpi) spi, jdk, policy));
        }
        // Some libraries ask a context's provider for its managers.
        for (String type : List.of("KeyManagerFactory", "TrustManagerFactory")) {
            for (String name : List.of("SunX509", "NewSunX509", "PKIX", "SunPKIX", "X509", "X.509")) {
                offer(jdk.getService(type, name), name, spi -> spi);
            }
        }
    }

    private void offer(@Nullable Service jdks, String name, UnaryOperator<Object> wrap) {
        if (jdks != null) {
            putService(new Service(this, jdks.getType(), name, jdks.getClassName(), null, null) {
                @Override
                public Object newInstance(@Nullable Object parameter) throws NoSuchAlgorithmException {
                    return wrap.apply(jdks.newInstance(parameter));
                }
            });
        }
    }
}
