package io.github.pqtls.internal.policy;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.agent.Agent;
import io.github.pqtls.internal.config.ProcessOptions;
import io.github.pqtls.internal.evidence.Escape;
import io.github.pqtls.internal.evidence.GuardPresence;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.evidence.ProcessSetup;
import io.github.pqtls.internal.text.Warnings;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The policy for SDK calls that go round our clients. They are always counted. Only a setting makes it warn or refuse. */
public final class Escapes {
    private static final Logger LOG = LoggerFactory.getLogger(Escapes.class);
    private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

    private Escapes() {}

    /** The call is about to use one of our clients. */
    public static void covered(String service, Endpoint endpoint) {
        ProcessRecord.SHARED.service(endpoint, service);
    }

    /** The call is about to use another HTTP client. */
    public static void judge(String service, Endpoint endpoint, String client, boolean async) throws RefusalException {
        if (Agent.isPresent()) {
            // It judges the call by its connection.
            return;
        }
        ProcessOptions options = ProcessSetup.options();
        boolean required = options.preferences().forEndpoint(endpoint).requiresPostQuantum();
        boolean stopped = required && options.guard() == ProcessOptions.Guard.REFUSE;
        Escape escape = new Escape(service, endpoint.toString(), client, async, required);
        ProcessRecord.SHARED.uncovered(escape, stopped);
        if (required
                && options.guard() != ProcessOptions.Guard.OFF
                && isNews(escape.service() + " " + escape.client())) {
            Warnings.log(
                    LOG,
                    describe(escape, stopped)
                            + " This is logged once for each service and HTTP client; the evidence counts all.");
        }
        if (stopped) {
            throw new RefusalException(describe(escape, true));
        }
    }

    /** A guard that was asked for must not be missing in silence. */
    static void checkWatched() {
        ProcessOptions.Guard guard = ProcessSetup.options().guard();
        if (guard == ProcessOptions.Guard.OFF || Agent.isPresent() || GuardPresence.isPresent()) {
            return;
        }
        String problem =
                "The AWS SDK does not load the guard, so its calls through other HTTP clients are neither counted nor stopped. "
                        + "Name io.github.pqtls:pq-client as a dependency, in the SDK's class loader. A build that merges jars must append the files "
                        + GuardPresence.FILE + " to each other. To go without the guard, set pqtls.guard=off.";
        if (guard == ProcessOptions.Guard.REFUSE) {
            throw new IllegalStateException(problem);
        }
        if (isNews(problem)) {
            Warnings.log(LOG, problem);
        }
    }

    private static boolean isNews(String subject) {
        return WARNED.size() < ProcessRecord.MOST_ENTRIES && WARNED.add(subject);
    }

    private static String describe(Escape escape, boolean stopped) {
        return (stopped ? "The guard refused a call to " : "Post-quantum TLS is not enforced for a call to ")
                + escape.service() + " at " + escape.endpoint() + ": it " + (stopped ? "was about to leave" : "leaves")
                + " through the HTTP client " + escape.client() + ", which is not one of pq-tls's. "
                + (stopped ? "No request was sent. " : "") + Escape.remedy(escape.client(), escape.async())
                + " If classical TLS will do for this host, give it `prefer` in pqtls.hostPreferences.";
    }
}
