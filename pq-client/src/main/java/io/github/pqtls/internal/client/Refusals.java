package io.github.pqtls.internal.client;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.PqPolicyException;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.gate.RefusedException;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.pool.PartlyRefusedException;
import io.github.pqtls.internal.text.Text;
import io.github.pqtls.internal.tls.Explanations;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLHandshakeException;

/** Turns what the dials for one connection met into the exception that the SDK gets. */
final class Refusals {
    private Refusals() {}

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
        String mlDsa = Explanations.mlDsaAdvice(causes, preference, engines);
        if (!(decisive instanceof RefusedException refusal)) {
            IOException fault = decisive;
            if (!dials.isEmpty()) {
                fault = new PartlyRefusedException(
                        decisive.getMessage() + " Besides, the preference refused " + describe(dials) + ".", decisive);
            } else if (decisive instanceof SSLHandshakeException failure) {
                fault = Explanations.withAdvice(failure, mlDsa);
            }
            causes.stream().filter(cause -> !cause.equals(decisive)).forEach(fault::addSuppressed);
            return fault;
        }

        if (engines.size() == 1) {
            throw after(
                    dials,
                    refusal,
                    preference,
                    Explanations.engineAdvice(refusal.kind(), preference, engines.get(0)) + mlDsa);
        }
        IOException last = causes.get(causes.size() - 1);
        String news = last instanceof RefusedException && !Text.reason(last).equals(Text.reason(refusal))
                ? ": to the last, the server " + last.getMessage()
                : "";
        throw after(dials, refusal, preference, "Each of the engines " + engines + " was tried" + news + ". " + mlDsa);
    }

    private static PqPolicyException after(
            List<Route> dials, RefusedException refusal, CipherPreference preference, String onEngines) {
        return new PqPolicyException(Explanations.refusal(
                dials.get(0).endpoint(), " after " + describe(dials), refusal, preference, onEngines));
    }

    private static String describe(List<Route> dials) {
        List<String> addresses = dials.stream()
                .map(route -> route.address().getAddress().getHostAddress())
                .distinct()
                .toList();
        return dials.size() + (dials.size() == 1 ? " dial to " : " dials to ") + String.join(", ", addresses);
    }
}
