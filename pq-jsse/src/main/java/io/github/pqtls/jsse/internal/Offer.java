package io.github.pqtls.jsse.internal;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.gate.Verdict;
import io.github.pqtls.internal.tls.ClientHellos;
import java.security.CryptoPrimitive;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** What one connection offers the server: whatever both the preference and the client's own options allow. */
final class Offer {
    private static final Set<CryptoPrimitive> AGREEING = Set.of(CryptoPrimitive.KEY_AGREEMENT);
    private static final Set<CryptoPrimitive> SIGNING = Set.of(CryptoPrimitive.SIGNATURE);

    /** Servers choose one of these two, so only a client that leaves one out needs an engine that can do the same. */
    private static final List<String> USUAL_SUITES = List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384");

    /** What an engine offers that cannot limit its signature schemes. */
    private static final List<String> USUAL_SCHEMES = List.of(
            "ecdsa_secp256r1_sha256",
            "ecdsa_secp384r1_sha384",
            "rsa_pss_rsae_sha256",
            "rsa_pss_rsae_sha384",
            "rsa_pss_rsae_sha512",
            "rsa_pkcs1_sha256",
            "rsa_pkcs1_sha384",
            "rsa_pkcs1_sha512");

    private final List<String> suites;
    private final List<String> protocols;
    private final List<NamedGroup> groups;

    private final CallerOptions options;
    private final CipherPreference preference;

    Offer(CallerOptions options, CipherPreference preference) {
        this.options = options;
        this.preference = preference;
        this.suites = options.suites.stream()
                .filter(suite -> ClientHellos.suites(preference).contains(suite) && permits(AGREEING, suite))
                .toList();
        this.protocols = Stream.of(ClientHellos.protocols(preference))
                .filter(protocol -> options.protocols.contains(protocol) && permits(AGREEING, protocol))
                .filter(protocol ->
                        suites.stream().anyMatch(suite -> suite.contains("_WITH_") == protocol.equals("TLSv1.2")))
                .toList();
        // A list with no hybrid is the default of a JDK that has none, and says nothing against them.
        boolean knowsHybrids = options.groups != null
                && Stream.of(NamedGroup.values()).anyMatch(group -> group.postQuantum() && listed(group));
        this.groups = preference.groups().stream()
                .filter(group -> (listed(group) || (group.postQuantum() && !knowsHybrids))
                        && permits(AGREEING, group.ianaName()))
                .toList();
    }

    /** Whether the engine can make exactly this offer, as far as a server is likely to notice. */
    boolean fits(Engine engine) {
        boolean usual = suites.containsAll(USUAL_SUITES) || !protocols.contains("TLSv1.3");
        return (groups.isEmpty() || engine.groups().contains(groups.get(0)))
                && (engine.has(Trait.LIMITS_SUITES)
                        || (usual
                                && forbiddenScheme() == null
                                && (options.schemes == null || options.schemes.containsAll(USUAL_SCHEMES))));
    }

    List<NamedGroup> groupsOn(Engine engine) {
        return groups.stream().filter(engine.groups()::contains).toList();
    }

    /** Why no handshake can be started on this engine, or null. */
    @Nullable
    Reason obstacle(Engine engine) {
        String constrained = options.constraints == null ? "" : ", or its algorithm constraints forbid the rest";
        if (protocols.isEmpty()) {
            return new Reason(
                    Reason.Kind.NOTHING_ENABLED,
                    "the client enabled only " + options.protocols + " with " + options.suites + constrained,
                    "Let the client enable TLSv1.3 and "
                            + ClientHellos.suites(preference).get(0));
        }
        if (groupsOn(engine).isEmpty()) {
            return new Reason(
                    Reason.Kind.NOTHING_ENABLED,
                    "the client's SSLParameters allow none of the groups " + engine.offer(preference),
                    "Let the client allow " + engine.offer(preference).get(0));
        }
        String scheme = engine.has(Trait.LIMITS_SUITES) ? null : forbiddenScheme();
        return scheme == null
                ? null
                : new Reason(
                        Reason.Kind.NOTHING_ENABLED,
                        "the client's algorithm constraints forbid " + scheme + ", which the " + engine
                                + " engine always offers",
                        "Use the engine " + thoseThatNarrow());
    }

    void narrow(SSLEngine engine) {
        String[] enabled = suites.stream().distinct().toArray(String[]::new);
        if (enabled.length < ClientHellos.SUITES.size()) {
            engine.setEnabledCipherSuites(enabled);
        }
        engine.setEnabledProtocols(protocols.toArray(String[]::new));
    }

    /** For what an engine offers whatever it is told. */
    void check(Verdict.Accepted chosen, Engine engine) throws SSLHandshakeException {
        Object unwanted = !suites.contains(chosen.cipherSuite())
                ? chosen.cipherSuite()
                : groups.contains(chosen.group()) ? null : chosen.group();
        if (unwanted != null) {
            throw new SSLHandshakeException("the server chose " + unwanted + ", which the client has not enabled. The "
                    + engine + " engine always offers it, so enable it or use the engine " + thoseThatNarrow());
        }
    }

    private String thoseThatNarrow() {
        return Engines.with(Trait.LIMITS_SUITES, preference).stream()
                .map(Engine::withWhatItLacks)
                .collect(Collectors.joining(" or "));
    }

    private @Nullable String forbiddenScheme() {
        return options.constraints == null
                ? null
                : USUAL_SCHEMES.stream()
                        .filter(scheme -> !permits(SIGNING, scheme) || !permits(SIGNING, ClientHellos.jcaName(scheme)))
                        .findFirst()
                        .orElse(null);
    }

    private boolean listed(NamedGroup group) {
        return options.groups == null || options.groups.stream().anyMatch(group.ianaName()::equalsIgnoreCase);
    }

    private boolean permits(Set<CryptoPrimitive> use, String name) {
        return options.constraints == null || options.constraints.permits(use, name, null);
    }
}
