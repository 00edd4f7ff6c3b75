package io.github.pqtls.internal.config;

import io.github.pqtls.internal.address.Endpoint;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A proxy, and the Proxy-Authorization value to send it. */
public record Proxy(Endpoint endpoint, @Nullable String authorization) {
    static Proxy of(Endpoint endpoint, @Nullable String user, @Nullable String password) {
        if (user == null) {
            return new Proxy(endpoint, null);
        }
        byte[] pair = (user + ":" + Objects.requireNonNullElse(password, "")).getBytes(StandardCharsets.UTF_8);
        return new Proxy(endpoint, "Basic " + Base64.getEncoder().encodeToString(pair));
    }

    /** Leaves out the credentials. */
    @Override
    public String toString() {
        return endpoint.toString();
    }
}
