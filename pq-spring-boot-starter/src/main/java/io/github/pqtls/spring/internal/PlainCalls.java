package io.github.pqtls.spring.internal;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.PqPolicyException;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.config.HostPreferences;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.text.Warnings;
import io.github.pqtls.internal.tls.Explanations;
import java.net.CookieHandler;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/**
 * Judges and counts the Vault client's calls to http:// addresses, which an SSLContext never sees. It is a cookie handler
 * because that is what the JDK's client asks before every request, also after a redirect. It keeps no cookies.
 */
final class PlainCalls extends CookieHandler {
    private static final Set<String> METADATA =
            Set.of("169.254.169.254", "fd00:ec2::254", "metadata", "metadata.google.internal");

    private final HostPreferences preferences;
    private final Set<Endpoint> warned = ConcurrentHashMap.newKeySet();

    PlainCalls(HostPreferences preferences) {
        this.preferences = preferences;
    }

    @Override
    public Map<String, List<String>> get(URI uri, Map<String, List<String>> headers) {
        Endpoint endpoint = Endpoint.of(uri);
        if (!endpoint.tls() && !asksForIdentity(endpoint, uri)) {
            admit(endpoint);
        }
        return Map.of();
    }

    @Override
    public void put(URI uri, Map<String, List<String>> headers) {}

    /** Vault's cloud logins ask the machine's own metadata service, which has no TLS. Vault's own paths start with /v1/. */
    private static boolean asksForIdentity(Endpoint endpoint, URI uri) {
        return METADATA.contains(endpoint.serverName())
                && endpoint.port() == 80
                && !String.valueOf(uri.getPath()).startsWith("/v1/");
    }

    private void admit(Endpoint endpoint) {
        CipherPreference preference = preferences.forEndpoint(endpoint);
        ProcessRecord.SHARED.preference(endpoint, preference);
        if (preference.requiresPostQuantum()) {
            ProcessRecord.SHARED.refusal(endpoint, preference, "it has no TLS");
            throw new PqPolicyException(Explanations.plaintext(endpoint, preference));
        }
        ProcessRecord.SHARED.request(endpoint, null);
        String warning = Explanations.unprotected(endpoint, preference, null);
        if (warning != null && warned.add(endpoint)) {
            Warnings.log(LoggerFactory.getLogger(PlainCalls.class), warning);
        }
    }
}
