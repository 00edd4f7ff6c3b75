package io.github.pqtls.internal.engine;

import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.text.Text;
import io.github.pqtls.internal.tls.CertificatePolicy;
import io.github.pqtls.internal.tls.ClientIdentity;
import io.github.pqtls.internal.tls.EngineConfig;
import io.github.pqtls.internal.tls.TlsProvider;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An engine's descriptor: its groups, its traits and how it loads. Only loading touches its library, which may be absent. */
public abstract class Engine {
    private final TlsEngine name;
    private final Set<NamedGroup> groups;
    private final Set<Trait> traits;
    private final String needs;
    private boolean tried;
    private @Nullable String loadProblem;

    Engine(TlsEngine name, EnumSet<NamedGroup> lacks, Set<Trait> traits, String needs) {
        this.name = name;
        this.groups = Collections.unmodifiableSet(EnumSet.complementOf(lacks));
        this.traits = traits;
        this.needs = needs;
    }

    /** Throws if the library cannot be used in this JVM. */
    abstract void load() throws IOException, GeneralSecurityException;

    TlsProvider open(TlsProvider.Setup setup) throws IOException, GeneralSecurityException {
        throw new UnsupportedOperationException("it has no SSLEngine");
    }

    public TlsEngine name() {
        return name;
    }

    public Set<NamedGroup> groups() {
        return groups;
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** What a user must have for it to load. */
    public String needs() {
        return needs;
    }

    /** The preference's groups that it has, best first. */
    public List<NamedGroup> offer(CipherPreference preference) {
        return preference.groups().stream().filter(groups::contains).toList();
    }

    /** Throws an IllegalArgumentException if the library rejects the configuration. */
    public TlsProvider provider(TlsProvider.Setup setup) {
        try {
            return open(setup);
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            throw rejectedSetup(e);
        }
    }

    public IllegalArgumentException rejectedSetup(Exception cause) {
        return new IllegalArgumentException(
                "The engine " + name + " rejected the trusted certificates or the client key: " + Text.reason(cause)
                        + ". Check them, or name another engine.",
                cause);
    }

    public boolean loads() {
        return loadProblem() == null;
    }

    /** Why it does not load in this JVM, with the remedy; null if it does. */
    public synchronized @Nullable String loadProblem() {
        if (!tried) {
            try {
                load();
            } catch (IOException | GeneralSecurityException | RuntimeException | LinkageError e) {
                loadProblem = explain(e);
            }
            tried = true;
        }
        return loadProblem;
    }

    String explain(Throwable failure) {
        boolean missing = Failures.find(failure, ClassNotFoundException.class) != null;
        return "it does not load (" + (missing ? "its library is not on the class path" : Text.reason(failure))
                + "); it needs " + needs;
    }

    /** Why it cannot honour the configuration, or null if it can. This loads nothing. */
    public @Nullable String obstacle(EngineConfig config) {
        for (CipherPreference preference : config.preferences()) {
            String obstacle = obstacle(preference);
            if (obstacle != null) {
                return obstacle;
            }
        }
        if (config.resumption() && !has(Trait.RESUMES)) {
            return "it cannot resume TLS 1.3 sessions";
        }
        if (!has(Trait.SSL_ENGINE) && config.http2()) {
            return "it cannot speak HTTP/2, which this service's client or protocol(...) asks for";
        }
        if (!has(Trait.SSL_ENGINE) && config.trust().custom()) {
            return "it cannot call " + config.trust().dialect().ownTrustManager();
        }
        String rule = has(Trait.SSL_ENGINE) ? null : CertificatePolicy.givenRule();
        if (rule != null) {
            return "it cannot honour this JVM's certificate policy, which has " + rule;
        }
        ClientIdentity identity = config.identity();
        return identity == null ? null : obstacle(identity);
    }

    public @Nullable String obstacle(CipherPreference preference) {
        NamedGroup first = preference.groups().get(0);
        if (!groups.contains(first)) {
            return "it does not have the group " + first;
        }
        if (!has(Trait.ML_DSA) && !preference.certificates().contains(CertificateAlgorithm.CLASSICAL)) {
            return "it cannot check ML-DSA certificates";
        }
        return has(Trait.LIMITS_SUITES) || preference.cipherSuites().isEmpty()
                ? null
                : "it cannot limit its cipher suites";
    }

    @Nullable
    String obstacle(ClientIdentity identity) {
        if (!identity.keys().stream().allMatch(ClientIdentity.Key::exportable) && !has(Trait.OPAQUE_KEYS)) {
            return "it cannot sign with a client key that cannot be exported";
        }
        for (ClientIdentity.Key key : identity.keys()) {
            if (!signsWith(key)) {
                return "it cannot use a client key of type " + key.privateKey().getAlgorithm();
            }
        }
        return null;
    }

    boolean signsWith(ClientIdentity.Key key) {
        return key.isCommon() || has(key.algorithm().postQuantum() ? Trait.ML_DSA : Trait.RARE_KEYS);
    }

    /** For a message that recommends it. */
    public String withWhatItLacks() {
        return loads() ? toString() : this + " (which needs " + needs + ")";
    }

    @Override
    public String toString() {
        return name.name();
    }
}
