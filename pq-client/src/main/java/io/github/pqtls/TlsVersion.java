package io.github.pqtls;

/** The TLS versions that a preference can accept. Nothing older ever is. */
public enum TlsVersion {
    /** TLS 1.2, which has no post-quantum key exchange. */
    TLS_1_2("TLS 1.2"),
    /** TLS 1.3. */
    TLS_1_3("TLS 1.3");

    private final String label;

    TlsVersion(String label) {
        this.label = label;
    }

    @Override
    public String toString() {
        return label;
    }
}
