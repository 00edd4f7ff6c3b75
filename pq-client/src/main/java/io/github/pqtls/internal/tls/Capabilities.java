package io.github.pqtls.internal.tls;

import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.crt.CRT;

/** What each engine can do. It touches none of their libraries, which may be absent. */
public final class Capabilities {
    private static final int MOST_CRT_ANCHORS = 1024;

    private Capabilities() {}

    public static Set<NamedGroup> groups(TlsEngine engine) {
        return EnumSet.complementOf(
                switch (engine) {
                    case CRT -> EnumSet.of(NamedGroup.MLKEM1024, NamedGroup.X25519_KYBER768_DRAFT00);
                    case BORINGSSL -> EnumSet.of(NamedGroup.SECP256R1_MLKEM768, NamedGroup.SECP384R1_MLKEM1024);
                    case BOUNCY_CASTLE -> EnumSet.of(NamedGroup.X25519_KYBER768_DRAFT00);
                });
    }

    /** The preference's groups that the engine has, best first. */
    public static List<NamedGroup> offer(TlsEngine engine, CipherPreference preference) {
        return preference.groups().stream().filter(groups(engine)::contains).toList();
    }

    public static boolean resumes(TlsEngine engine) {
        return engine == TlsEngine.BORINGSSL;
    }

    /** Why the engine cannot honour the configuration, or null if it can. */
    public static @Nullable String obstacle(TlsEngine engine, EngineConfig config) {
        for (CipherPreference preference : config.preferences()) {
            String obstacle = obstacle(engine, preference);
            if (obstacle != null) {
                return obstacle;
            }
        }
        if (config.resumption() && !resumes(engine)) {
            return "it cannot resume TLS 1.3 sessions";
        }
        if (engine == TlsEngine.CRT && config.trust().custom()) {
            return "it cannot call the trust managers of tlsTrustManagersProvider";
        }
        if (engine == TlsEngine.CRT && config.trust().manager().getAcceptedIssuers().length > MOST_CRT_ANCHORS) {
            return "it cannot trust more than " + MOST_CRT_ANCHORS + " certificates";
        }
        String rule = engine == TlsEngine.CRT ? CertificatePolicy.givenRule() : null;
        if (rule != null) {
            return "it cannot honour this JVM's certificate policy, which has " + rule;
        }
        ClientIdentity identity = config.identity();
        return identity == null ? null : obstacle(engine, identity);
    }

    private static @Nullable String obstacle(TlsEngine engine, CipherPreference preference) {
        NamedGroup first = preference.groups().get(0);
        if (!groups(engine).contains(first)) {
            return "it does not have the group " + first;
        }
        if (engine != TlsEngine.BOUNCY_CASTLE && !preference.certificates().contains(CertificateAlgorithm.CLASSICAL)) {
            return "it cannot check ML-DSA certificates";
        }
        if (engine != TlsEngine.BOUNCY_CASTLE && !preference.cipherSuites().isEmpty()) {
            return "it cannot limit its cipher suites";
        }
        if (engine != TlsEngine.CRT) {
            return null;
        }
        if (preference.certificates().size() < CertificateAlgorithm.values().length) {
            return "it cannot limit the kinds of certificate";
        }
        // The CRT has fixed offers: one that leads with X25519MLKEM768, and a classical one that leads with P-256.
        if (preference.groups().stream().anyMatch(NamedGroup::postQuantum)) {
            return first == NamedGroup.X25519_MLKEM768 ? null : "it cannot offer " + first + " ahead of X25519MLKEM768";
        }
        return preference.groups().contains(NamedGroup.SECP256R1) ? null : "it cannot leave secp256r1 out of its offer";
    }

    private static @Nullable String obstacle(TlsEngine engine, ClientIdentity identity) {
        if (!identity.exportable() && engine != TlsEngine.BORINGSSL) {
            return "it cannot sign with a client key that cannot be exported";
        }
        if ((engine == TlsEngine.CRT || !identity.exportable())
                && identity.keys().size() != 1) {
            return "it needs the key manager to list exactly one client key, not "
                    + identity.keys().size();
        }
        for (ClientIdentity.Key key : identity.keys()) {
            if (engine == TlsEngine.CRT && key.hasIntermediates()) {
                return "it cannot send intermediate certificates with a client key, unless the key is written to disk";
            }
            String algorithm = key.privateKey().getAlgorithm();
            if (engine != TlsEngine.BOUNCY_CASTLE
                    && !Set.of("RSA", "EC", "ECDSA").contains(algorithm)) {
                return "it cannot use a client key of type " + algorithm;
            }
        }
        return null;
    }
}
