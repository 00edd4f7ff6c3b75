package io.github.pqtls.internal.engine;

import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.tls.ClientIdentity;
import io.github.pqtls.internal.tls.EngineConfig;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** s2n-tls, through the AWS CRT. */
public final class CrtDescriptor extends Engine {
    private static final int MOST_ANCHORS = 1024;

    CrtDescriptor() {
        super(
                TlsEngine.CRT,
                EnumSet.of(NamedGroup.MLKEM1024, NamedGroup.X25519_KYBER768_DRAFT00),
                Set.of(),
                "software.amazon.awssdk.crt:aws-crt 0.50.0 or later in its own package, Linux, and a writable, executable folder in java.io.tmpdir or aws.crt.lib.dir");
    }

    /** The remedy for what only this engine cannot do. */
    public static String useAnother() {
        return "Use TlsEngine." + Engines.firstWith(Trait.SSL_ENGINE);
    }

    @Override
    void load() {
        CrtLibrary.checkLoads();
    }

    @Override
    public synchronized @Nullable String loadProblem() {
        String problem = super.loadProblem();
        return problem == null && !CrtLibrary.canStart()
                ? "it cannot start once the JVM is shutting down; build the client before that"
                : problem;
    }

    @Override
    public @Nullable String obstacle(EngineConfig config) {
        String obstacle = super.obstacle(config);
        return obstacle == null && config.trust().manager().getAcceptedIssuers().length > MOST_ANCHORS
                ? "it cannot trust more than " + MOST_ANCHORS + " certificates"
                : obstacle;
    }

    @Override
    public @Nullable String obstacle(CipherPreference preference) {
        String obstacle = super.obstacle(preference);
        if (obstacle != null) {
            return obstacle;
        }
        if (preference.certificates().size() < CertificateAlgorithm.values().length) {
            return "it cannot limit the kinds of certificate";
        }
        // It has fixed offers: one that leads with X25519MLKEM768, and a classical one that leads with P-256.
        NamedGroup first = preference.groups().get(0);
        if (preference.groups().stream().anyMatch(NamedGroup::postQuantum)) {
            return first == NamedGroup.X25519_MLKEM768 ? null : "it cannot offer " + first + " ahead of X25519MLKEM768";
        }
        return preference.groups().contains(NamedGroup.SECP256R1) ? null : "it cannot leave secp256r1 out of its offer";
    }

    @Override
    @Nullable
    String obstacle(ClientIdentity identity) {
        if (!identity.neverChanges()) {
            return "it cannot ask a key manager at each handshake, so it would miss a renewed certificate";
        }
        if (identity.keys().size() != 1) {
            return "it needs the key manager to list exactly one client key, not "
                    + identity.keys().size();
        }
        return identity.keys().get(0).hasIntermediates()
                ? "it cannot send intermediate certificates with a client key, unless the key is written to disk"
                : super.obstacle(identity);
    }
}
