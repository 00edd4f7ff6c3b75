package io.github.pqtls.bench.client;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.tls.JdkTls;

/** A client, the group that it should negotiate, and the API through which it is called. */
public record Contender(Client client, NamedGroup group, Api api) {

    public static Contender hybrid(Client client, Api api) {
        return new Contender(client, NamedGroup.X25519_MLKEM768, api);
    }

    public static Contender classical(Client client, Api api) {
        return new Contender(client, client.classicalGroup(), api);
    }

    /** The SDK's default client for this API. It is on the JDK's TLS, and so post-quantum if this JDK is. */
    public static Contender sdkDefault(Api api) {
        Client client = api == Api.SYNC ? Client.APACHE5 : Client.NETTY;
        return JdkTls.hasMlKem() ? hybrid(client, api) : classical(client, api);
    }

    /** The CRT's offers are fixed. Only the server can move it to another group, with a HelloRetryRequest. */
    public boolean needsHelloRetry() {
        return client.onCrt() && group != NamedGroup.X25519_MLKEM768 && group != NamedGroup.SECP256R1;
    }

    @Override
    public String toString() {
        return client + ", " + group + ", " + api;
    }
}
