package io.github.pqtls.interop;

/** The kinds of server that a client may meet. */
enum ServerTls {
    HYBRID("X25519MLKEM768:X25519:prime256v1"),
    CLASSICAL("X25519:prime256v1"),
    TLS_1_2("X25519:prime256v1");

    /** In OpenSSL's form. */
    final String groups;

    ServerTls(String groups) {
        this.groups = groups;
    }

    String nginxDirectives() {
        return "ssl_ecdh_curve " + groups + "; ssl_protocols TLSv1.2" + (this == TLS_1_2 ? ";" : " TLSv1.3;");
    }
}
