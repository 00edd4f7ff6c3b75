package io.github.pqtls.internal.client;

import io.github.pqtls.PqPolicyException;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.policy.EndpointPolicy;
import io.github.pqtls.internal.policy.Explanations;
import io.github.pqtls.internal.pool.PartlyRefusedException;
import io.github.pqtls.internal.text.Text;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What the dials for one connection met, and the exception that the SDK gets for it. */
final class Outcomes {
    private final Map<IOException, Route> dials = new LinkedHashMap<>();
    private final Map<Engine, IOException> engines = new LinkedHashMap<>();

    static boolean isRefusal(IOException failure) {
        return failure instanceof HandshakeException handshake
                && handshake.reason().refusal();
    }

    void dialFailed(Route route, IOException failure) {
        dials.put(failure, route);
    }

    void engineFailed(Engine engine, IOException failure) {
        engines.put(engine, failure);
    }

    boolean isEmpty() {
        return engines.isEmpty();
    }

    IOException worded(IOException failure, String advice) {
        return failure instanceof HandshakeException handshake
                ? Explanations.failure(Objects.requireNonNull(dials.get(failure)), handshake, advice)
                : failure;
    }

    /**
     * For when every engine that was tried has failed. A refusal is thrown only if the first engine met nothing else
     * and every address answered. Any other failure is returned for the caller to throw.
     */
    IOException conclude(EndpointPolicy at) {
        List<Engine> tried = List.copyOf(engines.keySet());
        List<IOException> causes = List.copyOf(engines.values());
        if (causes.isEmpty()) {
            return new IOException("The TLS engine cannot be started again, as happens once the JVM is shutting down.");
        }
        IOException decisive = causes.stream()
                .filter(cause -> !(cause instanceof HandshakeException))
                .findFirst()
                .orElse(causes.get(0));
        List<Reason> reasons = causes.stream()
                .flatMap(cause ->
                        cause instanceof HandshakeException handshake ? Stream.of(handshake.reason()) : Stream.empty())
                .toList();
        String keys = Explanations.keyAdvice(at, reasons, tried.stream());
        if (!isRefusal(decisive)) {
            IOException fault = refused().isEmpty() ? worded(decisive, keys) : partlyRefused(worded(decisive, ""));
            causes.stream().filter(cause -> !cause.equals(decisive)).forEach(fault::addSuppressed);
            return fault;
        }
        Reason first = reasons.get(0);
        Reason last = reasons.get(reasons.size() - 1);
        String onEngines = tried.size() == 1
                ? Explanations.engineAdvice(at, first, tried.get(0))
                : "Each of the engines " + tried + " was tried"
                        + (last.refusal() && !last.equals(first) ? ". With the last of them, " + last.what() : "")
                        + ". ";
        throw new PqPolicyException(Explanations.refusal(at, " after " + refused(), first, onEngines + keys)
                .getMessage());
    }

    private IOException partlyRefused(IOException fault) {
        return new PartlyRefusedException(
                fault.getMessage() + " Besides, the preference refused " + refused() + ".", fault);
    }

    /** Such as "3 dials to 192.0.2.1", or nothing if there were none. */
    private String refused() {
        List<String> addresses = dials.entrySet().stream()
                .filter(dial -> isRefusal(dial.getKey()))
                .map(dial -> Text.address(dial.getValue().address()))
                .toList();
        return addresses.isEmpty()
                ? ""
                : addresses.size()
                        + (addresses.size() == 1 ? " dial to " : " dials to ")
                        + String.join(", ", new LinkedHashSet<>(addresses));
    }
}
