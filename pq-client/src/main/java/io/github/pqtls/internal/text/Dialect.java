package io.github.pqtls.internal.text;

/** How a client was configured, so that a remedy names something that its user can change. */
public enum Dialect {
    JAVA("cipherPreference(\"%s\", CipherPreference.preferPostQuantum())", "trustedCertificates(...)"),
    PROPERTIES("the rule %s=prefer in pqtls.hostPreferences", "pqtls.trustedCertificates"),
    SPRING(
            "the rule \"%s=prefer\" under pqtls.host-preferences",
            "pqtls.trusted-certificates, or with pqtls.ssl-bundle unless pqtls.ssl-bundle-trust is jvm");

    private final String leniency;
    private final String trust;

    Dialect(String leniency, String trust) {
        this.leniency = leniency;
        this.trust = trust;
    }

    /** What lets this host go without post-quantum TLS. */
    public String leniencyFor(String host) {
        return leniency.replace("%s", host);
    }

    public String ownTrustManager() {
        return this == SPRING
                ? "the trust manager of pqtls.ssl-bundle"
                : "the trust managers of tlsTrustManagersProvider";
    }

    /** A sentence, without its full stop, for a server whose CA is not trusted. */
    public String nameTheCa() {
        return "If that CA is yours, name it with " + trust;
    }
}
