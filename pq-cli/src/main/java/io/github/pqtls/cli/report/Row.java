package io.github.pqtls.cli.report;

import io.github.pqtls.Authentication;
import io.github.pqtls.internal.evidence.Escape;
import io.github.pqtls.internal.evidence.Names;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.evidence.Sighting;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The calls of a whole fleet that went one way to one endpoint. */
final class Row {
    static final String UNKNOWN = "unknown";

    /** What a handshake negotiated. Older evidence lacks the last three. */
    record Tls(
            String engine, String version, String group, String cipherSuite, String serverKey, String authentication) {
        static Tls of(Document.Traffic traffic) {
            return new Tls(
                    name(traffic.engine()),
                    name(traffic.tlsVersion()),
                    name(traffic.group()),
                    name(Objects.requireNonNullElse(traffic.cipherSuite(), UNKNOWN)),
                    name(Objects.requireNonNullElse(traffic.serverKey(), UNKNOWN)),
                    name(Objects.requireNonNullElse(traffic.authentication(), Authentication.UNKNOWN.name())));
        }

        /** The agent sees neither the engine nor the certificates. */
        static @Nullable Tls of(Document.Connection seen) {
            return seen.group() == null
                    ? null
                    : new Tls(
                            UNKNOWN,
                            name(Objects.requireNonNullElse(seen.tlsVersion(), UNKNOWN)),
                            name(seen.group()),
                            name(Objects.requireNonNullElse(seen.cipherSuite(), UNKNOWN)),
                            UNKNOWN,
                            Authentication.UNKNOWN.name());
        }

        boolean keyIsNamed() {
            return !serverKey.equals(UNKNOWN) && !serverKey.equals(Names.OTHERS);
        }

        /** Thousands of rows share these few. */
        private static String name(String text) {
            return Names.cut(text).intern();
        }
    }

    /** What only the agent tells. The cause is the name of a {@link Sighting.Cause}. */
    record Origin(@Nullable String library, @Nullable String cause) {}

    /** A part that does not apply to the kind is null. */
    record Key(
            Kind kind,
            String endpoint,
            @Nullable String service,
            @Nullable String client,
            boolean async,
            @Nullable Tls tls,
            @Nullable Origin origin,
            AcceptFile.@Nullable Line accepted) {
        static Key of(Kind kind, String endpoint) {
            return new Key(kind, Names.cut(endpoint), null, null, false, null, null, null);
        }

        static Key of(String endpoint, Document.Traffic traffic) {
            Kind kind = traffic.postQuantum() ? Kind.POST_QUANTUM : Kind.CLASSICAL;
            return new Key(kind, Names.cut(endpoint), null, null, false, Tls.of(traffic), null, null);
        }

        static Key of(Kind kind, Document.Uncovered calls) {
            return new Key(
                    kind,
                    Names.cut(calls.endpoint()),
                    Names.cut(calls.service()),
                    Names.cut(calls.client()),
                    calls.async(),
                    null,
                    null,
                    null);
        }

        static Key of(Document.Connection seen) {
            Origin origin = new Origin(
                    seen.library() == null ? null : Tls.name(seen.library()),
                    seen.cause() == null ? null : Tls.name(seen.cause()));
            return new Key(seen.kind(), Names.cut(seen.endpoint()), null, null, false, Tls.of(seen), origin, null);
        }

        Key acceptedBy(AcceptFile.@Nullable Line line) {
            return new Key(kind, endpoint, service, client, async, tls, origin, line);
        }
    }

    final Key key;
    final Names services = new Names(4);
    final Names preferences = new Names(2);
    final Names hosts = new Names(3);

    /** Requests, or connections where they were refused or the agent saw them. */
    long count;

    long handshakes;
    int processes;
    int lastProcess = -1;
    Instant firstSeen = Instant.MAX;
    Instant lastSeen = Instant.MIN;

    @Nullable
    String lastRefusal;

    Row(Key key) {
        this.key = key;
    }

    void seen(String first, String last) {
        firstSeen = Collections.min(List.of(firstSeen, Instant.parse(first)));
        lastSeen = Collections.max(List.of(lastSeen, Instant.parse(last)));
    }

    /** A classical connection that carried no request exposed nothing. */
    boolean offends() {
        return key.kind.offends && count > 0 && key.accepted == null;
    }

    String how() {
        if (key.tls != null && key.kind != Kind.REFUSED) {
            return key.tls.group + ", " + key.tls.version + (key.origin == null ? ", " + key.tls.engine : "");
        }
        if (key.origin != null && key.kind == Kind.UNCOVERED) {
            return Sighting.Cause.UNREADABLE.name().equals(key.origin.cause) ? "unreadable handshake" : "native code";
        }
        if (key.client != null) {
            return key.client + (key.async ? " (async)" : "");
        }
        // What follows a colon explains the alert, and is too long for a table.
        return key.kind == Kind.PLAINTEXT || key.kind == Kind.METADATA
                ? "no TLS"
                : Objects.requireNonNullElse(lastRefusal, "").replaceFirst("(?s): .*", "");
    }

    /** Such as "ML-DSA-87, post-quantum". An ML-DSA key under a classical CA is classical. */
    String server() {
        return key.tls == null || key.tls.serverKey.equals(UNKNOWN)
                ? UNKNOWN
                : key.tls.serverKey + ", "
                        + key.tls.authentication.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The SDK's services, or the libraries that the agent found on the stack. */
    String usedBy() {
        return key.origin == null
                ? String.join(", ", services.list())
                : Objects.requireNonNullElse(key.origin.library, "");
    }

    String suite() {
        return key.tls == null ? UNKNOWN : key.tls.cipherSuite;
    }

    @Nullable
    String remedy() {
        if (key.endpoint.equals(Names.OTHERS) && key.kind != Kind.POST_QUANTUM) {
            return "There were too many to name. Mend those that are named, or report on fewer files. Each process "
                    + "names " + ProcessRecord.MOST_ENTRIES + " endpoints.";
        }
        for (Sighting.Cause cause : Sighting.Cause.values()) {
            if (key.origin != null && cause.name().equals(key.origin.cause)) {
                return cause.remedy;
            }
        }
        return switch (key.kind) {
            case UNCOVERED, STOPPED -> Escape.remedy(String.valueOf(key.client), key.async);
            case PLAINTEXT -> "Use an https:// endpoint, and require post-quantum TLS for it.";
            case CLASSICAL ->
                "The preference allowed this. Run `pqtls probe` on the endpoint. If the server has a post-quantum "
                        + "group, require post-quantum TLS for that host; if not, the server needs an upgrade. Until then, "
                        + "--accept can excuse it.";
            case REFUSED -> "Run `pqtls probe` on the endpoint to see what the server supports.";
            case METADATA, POST_QUANTUM -> null;
        };
    }
}
