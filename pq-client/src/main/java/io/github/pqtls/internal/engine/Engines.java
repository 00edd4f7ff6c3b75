package io.github.pqtls.internal.engine;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import java.util.List;

/** The list of engines. */
public final class Engines {
    /** In the order of the automatic choice: the one that starts soonest, and then the faster first. */
    public static final List<Engine> ALL =
            List.of(new CrtDescriptor(), new BoringSslDescriptor(), new JdkDescriptor(), new BouncyCastleDescriptor());

    private Engines() {}

    public static Engine of(TlsEngine name) {
        return ALL.stream().filter(engine -> engine.name() == name).findFirst().orElseThrow();
    }

    public static Engine firstWith(Trait trait) {
        return ALL.stream().filter(engine -> engine.has(trait)).findFirst().orElseThrow();
    }

    /** Those that fit the preference on this JDK, whether they load or not. */
    public static List<Engine> fitting(CipherPreference preference) {
        return ALL.stream()
                .filter(engine -> engine.obstacle(preference) == null)
                .toList();
    }

    /** Those of them that have the trait. */
    public static List<Engine> with(Trait trait, CipherPreference preference) {
        return fitting(preference).stream().filter(engine -> engine.has(trait)).toList();
    }
}
