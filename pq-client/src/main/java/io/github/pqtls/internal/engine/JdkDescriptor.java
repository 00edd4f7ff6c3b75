package io.github.pqtls.internal.engine;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.tls.JdkTls;
import io.github.pqtls.internal.tls.TlsProvider;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The TLS of the JDK that runs this process. */
final class JdkDescriptor extends Engine {
    private static final Runtime.Version JDK = Runtime.version();
    private static final boolean HAS_ML_KEM = JdkTls.hasMlKem();

    JdkDescriptor() {
        super(
                TlsEngine.JDK,
                HAS_ML_KEM
                        ? EnumSet.of(NamedGroup.MLKEM1024, NamedGroup.X25519_KYBER768_DRAFT00)
                        : EnumSet.copyOf(Stream.of(NamedGroup.values())
                                .filter(NamedGroup::postQuantum)
                                .toList()),
                Set.of(
                        Trait.SSL_ENGINE,
                        Trait.LIMITS_OFFER,
                        Trait.LIMITS_SUITES,
                        Trait.RESUMES,
                        Trait.RARE_KEYS,
                        Trait.OPAQUE_KEYS,
                        Trait.HALF_CLOSE),
                "the security provider SunJSSE, and no hybrid group in jdk.tls.disabledAlgorithms");
    }

    @Override
    void load() throws IOException, GeneralSecurityException {
        // It drops a disabled group without a word, which would leave a lenient preference with a classical offer.
        for (NamedGroup hybrid : offer(CipherPreference.requirePostQuantum())) {
            JdkTls.checkOffers(hybrid);
        }
    }

    @Override
    TlsProvider open(TlsProvider.Setup setup) throws GeneralSecurityException {
        return new JdkTls(setup);
    }

    @Override
    public @Nullable String obstacle(CipherPreference preference) {
        if (!HAS_ML_KEM && preference.groups().stream().anyMatch(NamedGroup::postQuantum)) {
            return "the TLS of JDK " + JDK + " has no ML-KEM, which came with JDK 25.0.5 and JDK 27";
        }
        List<NamedGroup> usual = CipherPreference.classical().groups();
        return JDK.feature() >= JdkTls.CHOOSES_GROUPS || preference.groups().containsAll(usual)
                ? super.obstacle(preference)
                : "before JDK " + JdkTls.CHOOSES_GROUPS + " it cannot leave any of " + usual + " out of its offer";
    }
}
