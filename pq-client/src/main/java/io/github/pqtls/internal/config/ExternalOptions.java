package io.github.pqtls.internal.config;

import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.internal.pool.Tuning;
import io.github.pqtls.internal.text.Dialect;
import java.nio.file.Path;
import java.util.ServiceLoader;

/** The options of the clients that the SDK builds by itself. */
public final class ExternalOptions {
    private ExternalOptions() {}

    public static ClientOptions read(ExternalSettings settings) {
        settings.rejectUnknownNames();
        ClientOptions options = new ClientOptions();
        options.dialect = Dialect.PROPERTIES;
        options.cipherPreference = settings.get("cipherPreference", Values::preference);
        options.hostPreferences.addAll(HostPreferences.rules(settings));
        options.engine = settings.get("engine", Values::engine);
        options.trustedCertificates = settings.get("trustedCertificates", Path::of);
        options.trustedCertificatesPassword = settings.get("trustedCertificatesPassword", String::toCharArray);
        options.proxyConfiguration = settings.get(
                "useHttpProxyForHttps",
                text -> ProxyConfiguration.builder()
                        .useHttpProxyForHttps(Values.flag(text))
                        .build());
        options.tuner = settings.get("tuner", text -> Values.choice(text, "auto", "off") ? tuner() : null);
        options.sessionResumption = settings.get("sessionResumption", Values::flag);
        options.maxConcurrency = settings.get("maxConcurrency", Values::count);
        options.minIdleConnections = settings.get("minIdleConnections", Values::count);
        options.connectionMaxIdleTime = settings.get("connectionMaxIdleTime", Values::duration);
        options.connectionTimeToLive = settings.get("connectionTimeToLive", Values::duration);
        options.connectionTimeout = settings.get("connectionTimeout", Values::duration);
        options.connectionAcquisitionTimeout = settings.get("connectionAcquisitionTimeout", Values::duration);
        options.tlsNegotiationTimeout = settings.get("tlsNegotiationTimeout", Values::duration);
        options.readTimeout = settings.get("readTimeout", Values::duration);
        options.writeTimeout = settings.get("writeTimeout", Values::duration);
        return options;
    }

    private static Tuning tuner() {
        return ServiceLoader.load(Tuning.class, Tuning.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "The tuner is not on the class path. Add the dependency io.github.pqtls:pq-tuning."));
    }
}
