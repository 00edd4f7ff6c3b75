package io.github.pqtls;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a client accepts from a server: key-exchange groups, best first, a minimum TLS version, and kinds of
 * certificate. A connection that negotiates anything else is closed before a request byte is sent. Immutable.
 */
public final class CipherPreference {
    private static final List<String> TLS_1_3_SUITES =
            List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256");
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
    private static final CipherPreference CNSA_2 = builder()
            .groups(NamedGroup.MLKEM1024)
            .certificates(CertificateAlgorithm.ML_DSA_87)
            .cipherSuites("TLS_AES_256_GCM_SHA384")
            .build();

    private final List<NamedGroup> groups;
    private final TlsVersion minimumTlsVersion;
    private final Set<CertificateAlgorithm> certificates;
    private final List<String> cipherSuites;

    private CipherPreference(Builder builder) {
        this.groups = List.copyOf(builder.groups);
        this.minimumTlsVersion = Objects.requireNonNullElse(builder.minimumTlsVersion, TlsVersion.TLS_1_3);
        this.certificates = Collections.unmodifiableSet(
                builder.certificates.isEmpty()
                        ? EnumSet.allOf(CertificateAlgorithm.class)
                        : EnumSet.copyOf(builder.certificates));
        this.cipherSuites = List.copyOf(builder.cipherSuites);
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

    /**
     * The algorithms of the CNSA 2.0 profile for TLS: TLS 1.3, ML-KEM-1024 with no hybrid, AES-256-GCM, and ML-DSA-87
     * for every signature. It needs the BouncyCastle engine. It is no claim of certification or of compliance.
     */
    public static CipherPreference cnsa2() {
        return CNSA_2;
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

    /** The kinds of signature with which a server may prove who it is. */
    public Set<CertificateAlgorithm> certificates() {
        return certificates;
    }

    /** The accepted TLS 1.3 cipher suites by their IANA names, or an empty list if the preference does not limit them. */
    public List<String> cipherSuites() {
        return cipherSuites;
    }

    /** Whether every accepted group is post-quantum. Such a preference refuses {@code http://} endpoints. */
    public boolean requiresPostQuantum() {
        return groups.stream().allMatch(NamedGroup::postQuantum);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CipherPreference that
                && groups.equals(that.groups)
                && minimumTlsVersion == that.minimumTlsVersion
                && certificates.equals(that.certificates)
                && cipherSuites.equals(that.cipherSuites);
    }

    @Override
    public int hashCode() {
        return Objects.hash(groups, minimumTlsVersion, certificates, cipherSuites);
    }

    @Override
    public String toString() {
        return groups + " on " + (minimumTlsVersion == TlsVersion.TLS_1_3 ? "TLS 1.3" : "TLS 1.3 or 1.2")
                + (cipherSuites.isEmpty() ? "" : " with " + cipherSuites)
                + (certificates.size() == CertificateAlgorithm.values().length
                        ? ""
                        : " and " + certificates + " certificates");
    }

    /** Collects groups in order of preference. */
    public static final class Builder {
        private final List<NamedGroup> groups = new ArrayList<>();
        private final Set<CertificateAlgorithm> certificates = EnumSet.noneOf(CertificateAlgorithm.class);
        private final Set<String> cipherSuites = new LinkedHashSet<>();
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

        /**
         * Accepts only these kinds of signature, in the handshake and on the whole path from the server's certificate to a
         * trusted one. Leave out {@code CLASSICAL} to require ML-DSA; every group must then be post-quantum, and a client
         * certificate must be of an accepted kind too. Default: all kinds.
         */
        public Builder certificates(CertificateAlgorithm... certificates) {
            this.certificates.addAll(List.of(certificates));
            return this;
        }

        /**
         * Accepts only these TLS 1.3 cipher suites, such as {@code TLS_AES_256_GCM_SHA384}. The JDK and BouncyCastle
         * engines can limit them. Default: any.
         */
        public Builder cipherSuites(String... cipherSuites) {
            this.cipherSuites.addAll(List.of(cipherSuites));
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
            CipherPreference preference = new CipherPreference(this);
            if (preference.minimumTlsVersion == TlsVersion.TLS_1_2 && preference.requiresPostQuantum()) {
                throw new IllegalArgumentException("TLS 1.2 can use none of " + groups
                        + ". Add a classical group, or leave the minimum version at TLS 1.3.");
            }
            if (!preference.certificates.contains(CertificateAlgorithm.CLASSICAL)
                    && !preference.requiresPostQuantum()) {
                throw new IllegalArgumentException(
                        "ML-DSA certificates cannot be required with the classical groups in " + groups
                                + ", since a recording could still be read. Name post-quantum groups only.");
            }
            if (!TLS_1_3_SUITES.containsAll(cipherSuites)
                    || (!cipherSuites.isEmpty() && minimumTlsVersion == TlsVersion.TLS_1_2)) {
                throw new IllegalArgumentException("The cipher suites cannot be limited to " + cipherSuites
                        + ". Choose from " + TLS_1_3_SUITES + ", and leave the minimum version at TLS 1.3.");
            }
            return preference;
        }
    }
}
