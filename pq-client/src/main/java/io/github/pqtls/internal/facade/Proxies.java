package io.github.pqtls.internal.facade;

import io.github.pqtls.internal.config.Proxy;
import io.github.pqtls.internal.config.ProxyRules;
import org.jspecify.annotations.Nullable;

/** Which proxy, if any, leads to a target. Its credentials do not leave this package. */
public final class Proxies {
    final ProxyRules rules;

    private Proxies(ProxyRules rules) {
        this.rules = rules;
    }

    /** From the system properties and the environment. */
    public static Proxies asClient() {
        return new Proxies(new ProxyRules(null, System::getProperty, System::getenv));
    }

    public static Proxies none() {
        return new Proxies(new ProxyRules(null, name -> null, name -> null));
    }

    /** Throws an IllegalArgumentException if the URL would not do for HTTPS_PROXY. */
    public static Proxies only(String url) {
        return new Proxies(new ProxyRules(null, name -> null, name -> name.equals("https_proxy") ? url : null));
    }

    public @Nullable Target proxyFor(Target target) {
        Proxy proxy = rules.forEndpoint(target.endpoint);
        return proxy == null ? null : new Target(proxy.endpoint());
    }
}
