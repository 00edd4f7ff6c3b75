package io.github.pqtls.spring.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.Environment;

/** Remembers what the SDK clients got that were built before the application's settings were final. */
@SuppressWarnings("StaticAssignmentOfThrowable") // Kept only until the start ends.
final class EarlyClients {
    /** If these change, the secret was fetched under other rules than the user's, by a client that lives on as a bean. */
    private static final Set<String> SECURITY = Set.of(
            "pqtls.cipher-preference",
            "pqtls.host-preferences",
            "pqtls.trusted-certificates",
            BoundSettings.SSL_BUNDLE,
            BoundSettings.SSL_BUNDLE_TRUST);

    private static final List<BoundSettings> USED = new ArrayList<>();
    private static @Nullable RuntimeException failure;

    private EarlyClients() {}

    static synchronized void used(BoundSettings settings) {
        USED.add(settings);
    }

    static synchronized void failed(RuntimeException cause) {
        failure = cause;
    }

    static synchronized void forget() {
        USED.clear();
        failure = null;
    }

    /** Stops the start, or warns, if the final settings are not those that they had. */
    static void check(Environment complete) {
        Set<String> late = late(new BoundSettings(complete));
        String problem = late + " came too late for the clients that load secrets at start-up. Put these settings in "
                + "a local file that is read before the import (bootstrap.yml, if you have one), in a system property or in a variable.";
        if (!Collections.disjoint(late, SECURITY)) {
            throw new InvalidSettingException(problem);
        }
        if (!late.isEmpty()) {
            LoggerFactory.getLogger(EarlyClients.class).warn(problem);
        }
    }

    private static synchronized Set<String> late(BoundSettings complete) {
        RuntimeException swallowed = failure;
        Set<String> late = new TreeSet<>();
        USED.forEach(settings -> late.addAll(settings.clientDifferencesFrom(complete)));
        forget();
        // An optional import takes any failure to mean that the secret does not exist.
        if (swallowed != null) {
            throw swallowed;
        }
        return late;
    }
}
