package io.github.pqtls.bench.client;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Counts;
import io.github.pqtls.bench.server.EndpointSpec;
import io.github.pqtls.testkit.KeyType;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One thing to time: a pooled request, or a new connection with its requests. */
public record Trial(
        Contender who, Kind kind, int requests, @Nullable KeyType chain) {
    public enum Kind {
        POOLED,
        RESUMED,
        FULL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Trial(Contender who, Kind kind) {
        this(who, kind, 1, null);
    }

    public ClientSettings settings() {
        ClientSettings settings = ClientSettings.keepingConnections();
        settings.resumption = kind == Kind.RESUMED;
        return settings;
    }

    public EndpointSpec endpoint() {
        EndpointSpec spec = new EndpointSpec();
        boolean unusual = who.needsHelloRetry() || who.group() == NamedGroup.X25519_KYBER768_DRAFT00;
        spec.onlyGroup = unusual ? who.group().ianaName() : null;
        // The other stock clients have no switch for resumption.
        spec.tickets = kind != Kind.FULL || who.client().ours() || who.client().onCrt();
        spec.chain = chain;
        return spec;
    }

    /** Makes the calls of one operation. */
    public void perform(Caller caller) {
        for (int i = 1; i <= requests; i++) {
            caller.call(kind != Kind.POOLED && i == requests);
        }
    }

    /** Throws unless the server saw this many operations of this very kind. */
    public void verify(Counts seen, long operations) {
        long connections = kind == Kind.POOLED ? 0 : operations;
        // A stock client can answer before it has freed its connection, and then opens a spare. No median sees
        // it.
        long spare = kind == Kind.POOLED ? operations / 200 : 0;
        Claim claim = new Claim(toString(), seen)
                .group(who.group())
                .requests(operations * requests)
                .newConnections(connections, connections + spare);
        if (kind != Kind.POOLED) {
            claim.resumed(kind == Kind.RESUMED).helloRetries(who.needsHelloRetry());
        }
    }

    @Override
    public String toString() {
        return who + ", " + kind + (requests > 1 ? ", " + requests + " requests" : "")
                + (chain == null ? "" : ", " + chain);
    }
}
