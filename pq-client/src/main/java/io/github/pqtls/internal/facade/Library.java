package io.github.pqtls.internal.facade;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.client.Engines;
import io.github.pqtls.internal.evidence.Version;
import io.github.pqtls.internal.tls.Capabilities;
import io.github.pqtls.internal.tls.EngineConfig;
import io.github.pqtls.internal.tls.Trust;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The client as it is in this JVM: its version, and what its engines can do here. */
public final class Library {
    private Library() {}

    public static String version() {
        return Version.CURRENT;
    }

    /** Why the engine does not load, with the remedy; empty if it does. */
    public static Optional<String> loadProblem(TlsEngine engine) {
        return Engines.loadProblem(engine);
    }

    public static Set<NamedGroup> groups(TlsEngine engine) {
        return Capabilities.groups(engine);
    }

    /** The preference's groups that the engine has, best first. */
    public static List<NamedGroup> offer(TlsEngine engine, CipherPreference preference) {
        return Capabilities.offer(engine, preference);
    }

    public static boolean resumes(TlsEngine engine) {
        return Capabilities.resumes(engine);
    }

    /** The engine of a client with the default options. Throws an IllegalArgumentException if none can be used. */
    public static TlsEngine automaticEngine(boolean withTuner) {
        EngineConfig config =
                new EngineConfig(Set.of(CipherPreference.requirePostQuantum()), Trust.fromJvm(), null, false);
        return Engines.choose(null, config, withTuner);
    }
}
