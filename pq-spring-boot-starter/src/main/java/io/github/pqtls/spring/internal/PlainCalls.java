package io.github.pqtls.spring.internal;

import io.github.pqtls.PqPolicyException;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.address.IpLiterals;
import io.github.pqtls.internal.address.Metadata;
import io.github.pqtls.internal.config.HostPreferences;
import io.github.pqtls.internal.policy.Policy;
import io.github.pqtls.internal.policy.RefusalException;
import java.net.CookieHandler;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells the policy of the Vault client's calls to http:// addresses, which an SSLContext never sees. It is a cookie handler
 * because that is what the JDK's client asks before every request, also after a redirect. It keeps no cookies.
 */
final class PlainCalls extends CookieHandler {
    private static final Set<String> GOOGLES_METADATA = Set.of("metadata", "metadata.google.internal");

    private final Policy policy;

    PlainCalls(HostPreferences preferences) {
        this.policy = new Policy(preferences, null, null);
    }

    @Override
    public Map<String, List<String>> get(URI uri, Map<String, List<String>> headers) {
        Endpoint endpoint = Endpoint.of(uri);
        if (!endpoint.tls() && !asksForIdentity(endpoint, uri)) {
            try {
                policy.admit(endpoint);
            } catch (RefusalException refusal) {
                throw new PqPolicyException(refusal.getMessage());
            }
            policy.request(endpoint, null);
        }
        return Map.of();
    }

    @Override
    public void put(URI uri, Map<String, List<String>> headers) {}

    /** Vault's cloud logins ask the machine's own metadata service, which has no TLS. Vault's own paths start with /v1/. */
    private static boolean asksForIdentity(Endpoint endpoint, URI uri) {
        return (GOOGLES_METADATA.contains(endpoint.serverName())
                        || Metadata.isAt(IpLiterals.parse(endpoint.serverName())))
                && endpoint.port() == 80
                && !String.valueOf(uri.getPath()).startsWith("/v1/");
    }
}
