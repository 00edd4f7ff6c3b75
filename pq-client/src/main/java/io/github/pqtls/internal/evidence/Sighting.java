package io.github.pqtls.internal.evidence;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the agent saw of one connection. A part that does not apply is empty.
 *
 * @param library the packages that opened it, the innermost first
 * @param refusal a clause such as "the server chose x25519"
 * @param required whether the preference for its host requires post-quantum TLS
 */
public record Sighting(
        Kind kind,
        String endpoint,
        String library,
        String tlsVersion,
        String group,
        String cipherSuite,
        Cause cause,
        String refusal,
        boolean required) {
    /** The evidence file has these names. */
    public enum Kind {
        UNCOVERED,
        PLAINTEXT,
        CLASSICAL,
        REFUSED,
        METADATA,
        POST_QUANTUM;

        public boolean offends() {
            return this == UNCOVERED || this == PLAINTEXT || this == CLASSICAL;
        }
    }

    /** Why a connection was not shown to be post-quantum. The evidence file has these names. */
    public enum Cause {
        NONE(""),
        SERVER(
                "The client offered the hybrid, and the server did not choose it. Upgrade the server, or whatever ends TLS"
                        + " in front of it. `pqtls probe` shows what it supports."),
        CLIENT("The client did not offer the hybrid. If it uses the JDK's TLS, start the agent with =upgrade, or on JDK"
                + " 25.0.5 do not limit its groups. Another TLS library needs X25519MLKEM768 turned on."
                + " `pqtls probe` shows whether the server has it."),
        CLIENT_AND_SERVER(
                "The client did not offer the hybrid, and the server chose a version below TLS 1.3, which cannot"
                        + " have it. Upgrade the server, and start the agent with =upgrade."),
        NOT_UPGRADED(
                "The client went round the upgrade: it asks for SunJSSE by name, has a TLS library of its own, or forbids the hybrid"
                        + " in its algorithm constraints. Have it call SSLContext.getInstance without a provider, or give it a PqSslContext."),
        OLD_CLIENT("The client has not enabled TLS 1.3, which the hybrid needs. Enable it in that client's settings."),
        EXEMPT(
                "This host's preference is classical, so the upgrade left it alone. Change that in pqtls.hostPreferences."),
        OWN_PROVIDER("The application put a security provider of its own first, so the upgrade left its TLS alone. Turn"
                + " X25519MLKEM768 on in that provider."),
        NO_TLS("Data travelled without TLS. Turn TLS on in the client and in the server."),
        CRT("The AWS CRT makes its connections in native code, where the agent cannot read them. Use PqHttpClient or"
                + " PqAsyncHttpClient. In place of the CRT's S3 client, give one of those to an S3AsyncClient with"
                + " multipartEnabled(true)."),
        NATIVE("Native code opened this connection, and the agent found it only in the process's socket table. Find the"
                + " library that calls this address, and use its Java transport."),
        UNREADABLE("The agent could not read this handshake, as when it is wrapped in another protocol or in other TLS."
                + " Give the client a PqSslContext, or connect without the wrapping.");

        public final String remedy;

        Cause(String remedy) {
            this.remedy = remedy;
        }
    }

    public Sighting {
        endpoint = Names.cut(endpoint);
        library = Names.cut(library);
        refusal = Names.cut(refusal);
    }

    static Sighting others(Kind kind) {
        return new Sighting(kind, Names.OTHERS, "", "", "", "", Cause.NONE, "", true);
    }

    // Written out for the reason given in Endpoint.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sighting that && parts().equals(that.parts());
    }

    @Override
    public int hashCode() {
        return 31 * endpoint.hashCode() + library.hashCode();
    }

    private List<Object> parts() {
        return List.of(kind, endpoint, library, tlsVersion, group, cipherSuite, cause, refusal, required);
    }
}
