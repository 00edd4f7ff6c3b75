package io.github.pqtls;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a client accepts from a server: key-exchange groups, best first, and a minimum TLS version. A connection that
 * negotiates anything else is closed before a request byte is sent. Immutable.
 */
public final class CipherPreference {
    private static final CipherPreference REQUIRE = builder()
            .groups(NamedGroup.X25519_MLKEM768, NamedGroup.SECP256R1_MLKEM768, NamedGroup.SECP384R1_MLKEM1024)
            .build();
    private static final CipherPreference CLASSICAL = builder()
            .groups(NamedGroup.X25519, NamedGroup.SECP256R1, NamedGroup.SECP384R1)
            .minimumTlsVersion(TlsVersion.TLS_1_2)
            .build();
    private static final CipherPreference PREFER = builder()
            .groups(REQUIRE.groups)
            .groups(CLASSICAL.groups)
            .minimumTlsVersion(TlsVersion.TLS_1_2)
            .build();

    private final List<NamedGroup> groups;
    private final TlsVersion minimumTlsVersion;

    private CipherPreference(List<NamedGroup> groups, TlsVersion minimumTlsVersion) {
        this.groups = List.copyOf(groups);
        this.minimumTlsVersion = minimumTlsVersion;
    }

    /**
     * Post-quantum or nothing, and the default: TLS 1.3 with X25519MLKEM768, SecP256r1MLKEM768 or SecP384r1MLKEM1024.
     * An {@code http://} endpoint is refused too.
     */
    public static CipherPreference requirePostQuantum() {
        return REQUIRE;
    }

    /**
     * The three hybrids first, then X25519, P-256 and P-384, on TLS 1.3 or 1.2. A classical connection is counted, and
     * warned about once for each endpoint.
     */
    public static CipherPreference preferPostQuantum() {
        return PREFER;
    }

    /** X25519, P-256 and P-384 on TLS 1.3 or 1.2, with no ML-KEM offered: a baseline for measurements. */
    public static CipherPreference classical() {
        return CLASSICAL;
    }

    /** Starts a preference with a list of groups of your own. */
    public static Builder builder() {
        return new Builder();
    }

    /** The accepted groups, best first. */
    public List<NamedGroup> groups() {
        return groups;
    }

    /** The oldest accepted TLS version. */
    public TlsVersion minimumTlsVersion() {
        return minimumTlsVersion;
    }

    /** Whether every accepted group is post-quantum. Such a preference refuses {@code http://} endpoints. */
    public boolean requiresPostQuantum() {
        return groups.stream().allMatch(NamedGroup::postQuantum);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CipherPreference that
                && groups.equals(that.groups)
                && minimumTlsVersion == that.minimumTlsVersion;
    }

    @Override
    public int hashCode() {
        return Objects.hash(groups, minimumTlsVersion);
    }

    @Override
    public String toString() {
        return groups + " on " + (minimumTlsVersion == TlsVersion.TLS_1_3 ? "TLS 1.3" : "TLS 1.3 or 1.2");
    }

    /** Collects groups in order of preference. */
    public static final class Builder {
        private final List<NamedGroup> groups = new ArrayList<>();
        private @Nullable TlsVersion minimumTlsVersion;

        private Builder() {}

        /** Appends groups, best first. */
        public Builder groups(NamedGroup... groups) {
            return groups(List.of(groups));
        }

        /** Appends groups, best first. */
        public Builder groups(List<NamedGroup> groups) {
            this.groups.addAll(List.copyOf(groups));
            return this;
        }

        /** The oldest accepted version. Default: TLS 1.3. */
        public Builder minimumTlsVersion(@Nullable TlsVersion minimumTlsVersion) {
            this.minimumTlsVersion = minimumTlsVersion;
            return this;
        }

        /** Throws {@link IllegalArgumentException} if there is no group, a repeated one, or none that TLS 1.2 can use. */
        public CipherPreference build() {
            if (groups.isEmpty()) {
                throw new IllegalArgumentException("A cipher preference needs at least one group. Call groups(...), "
                        + "or use CipherPreference.requirePostQuantum().");
            }
            if (Set.copyOf(groups).size() < groups.size()) {
                throw new IllegalArgumentException("A group is repeated in " + groups + ". Name each group once.");
            }
            CipherPreference preference =
                    new CipherPreference(groups, Objects.requireNonNullElse(minimumTlsVersion, TlsVersion.TLS_1_3));
            if (preference.minimumTlsVersion == TlsVersion.TLS_1_2 && preference.requiresPostQuantum()) {
                throw new IllegalArgumentException("TLS 1.2 can use none of " + groups
                        + ". Add a classical group, or leave the minimum version at TLS 1.3.");
            }
            return preference;
        }
    }
}
