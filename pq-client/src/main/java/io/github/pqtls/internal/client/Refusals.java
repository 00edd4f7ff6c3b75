package io.github.pqtls.internal.client;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.PqPolicyException;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.Endpoint;
import io.github.pqtls.internal.Text;
import io.github.pqtls.internal.gate.RefusedException;
import io.github.pqtls.internal.gate.Verdict;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.pool.PartlyRefusedException;
import io.github.pqtls.internal.tls.Capabilities;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLHandshakeException;

/** Words a refusal: the endpoint, what the server did, what is accepted, and what to do. */
final class Refusals {
    private static final String ALLOW =
            "If classical TLS will do for this host, give it CipherPreference.preferPostQuantum().";

    private Refusals() {}

    static PqPolicyException plaintext(Endpoint endpoint, CipherPreference preference) {
        return new PqPolicyException("Refused " + endpoint + ": it has no TLS. The preference accepts " + preference
                + ". No request was sent. Use an https:// endpoint, or let this host go unprotected with "
                + "cipherPreference(\"" + endpoint.host() + "\", CipherPreference.preferPostQuantum()).");
    }

    /**
     * For when every engine that was tried has failed, in this order. A refusal is thrown only if the first engine met
     * nothing else and every address answered. Any other failure is returned for the caller to throw.
     */
    static IOException conclude(Map<TlsEngine, IOException> failures, List<Route> dials, CipherPreference preference) {
        List<TlsEngine> engines = List.copyOf(failures.keySet());
        List<IOException> causes = List.copyOf(failures.values());
        if (causes.isEmpty()) {
            return new IOException("The TLS engine cannot be started again, as happens once the JVM is shutting down.");
        }
        IOException decisive = causes.stream()
                .filter(cause -> !(cause instanceof SSLHandshakeException))
                .findFirst()
                .orElse(causes.get(0));
        if (!(decisive instanceof RefusedException refusal)) {
            IOException fault = dials.isEmpty()
                    ? decisive
                    : new PartlyRefusedException(
                            decisive.getMessage() + " Besides, the preference refused " + describe(dials) + ".",
                            decisive);
            causes.stream().filter(cause -> !cause.equals(decisive)).forEach(fault::addSuppressed);
            return fault;
        }

        if (engines.size() == 1) {
            throw after(dials, refusal, preference, engineAdvice(refusal.kind(), preference, engines.get(0)));
        }
        IOException last = causes.get(causes.size() - 1);
        String news = last instanceof RefusedException && !Text.reason(last).equals(Text.reason(refusal))
                ? ": to the last, the server " + last.getMessage()
                : "";
        throw after(dials, refusal, preference, "Each of the engines " + engines + " was tried" + news + ". ");
    }

    private static PqPolicyException after(
            List<Route> dials, RefusedException refusal, CipherPreference preference, String onEngines) {
        Endpoint endpoint = dials.get(0).endpoint();
        return new PqPolicyException("Refused " + endpoint + " after " + describe(dials) + ": the server "
                + refusal.getMessage() + ". The preference accepts " + preference + ". No request was sent. "
                + onEngines + "Run `pqtls probe " + endpoint
                + "` to see what the server supports." + (preference.requiresPostQuantum() ? " " + ALLOW : ""));
    }

    private static String describe(List<Route> dials) {
        List<String> addresses = dials.stream()
                .map(route -> route.address().getAddress().getHostAddress())
                .distinct()
                .toList();
        return dials.size() + (dials.size() == 1 ? " dial to " : " dials to ") + String.join(", ", addresses);
    }

    private static String engineAdvice(Verdict.Kind kind, CipherPreference preference, TlsEngine engine) {
        if (kind == Verdict.Kind.OTHER_GROUP && engine == TlsEngine.CRT) {
            return "The CRT engine cannot limit its offer, so a server that has an accepted group can still choose "
                    + "another; TlsEngine.BORINGSSL and BOUNCY_CASTLE offer accepted groups only. ";
        }
        List<?> offered = Capabilities.offer(engine, preference);
        if (kind == Verdict.Kind.NOTHING_IN_COMMON
                && offered.size() < preference.groups().size()) {
            return "Of those groups the " + engine + " engine has only " + offered + "; another engine may have the "
                    + "server's. ";
        }
        return "";
    }
}
