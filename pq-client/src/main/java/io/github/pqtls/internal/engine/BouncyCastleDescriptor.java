package io.github.pqtls.internal.engine;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.tls.BouncyCastle;
import io.github.pqtls.internal.tls.TlsProvider;
import java.security.GeneralSecurityException;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;

/** BouncyCastle, if the application has it. */
final class BouncyCastleDescriptor extends Engine {
    BouncyCastleDescriptor() {
        super(
                TlsEngine.BOUNCY_CASTLE,
                EnumSet.of(NamedGroup.X25519_KYBER768_DRAFT00),
                Set.of(Trait.SSL_ENGINE, Trait.LIMITS_OFFER, Trait.LIMITS_SUITES, Trait.ML_DSA, Trait.RARE_KEYS),
                "org.bouncycastle:bctls-jdk18on 1.87 or later");
    }

    @Override
    void load() {
        BouncyCastle.checkLoads();
    }

    @Override
    TlsProvider open(TlsProvider.Setup setup) throws GeneralSecurityException {
        return new BouncyCastle(setup);
    }

    @Override
    String explain(Throwable failure) {
        return Objects.requireNonNullElseGet(BouncyCastleJars.tooOld(), () -> super.explain(failure));
    }
}
