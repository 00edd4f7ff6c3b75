package io.github.pqtls;

import io.github.pqtls.internal.evidence.ProcessRecord;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What this process has sent so far through pq-tls clients, closed ones too, and through the other HTTP clients of the
 * AWS SDK for Java 2. The traffic of other libraries is in it only if the process runs with the agent. It holds no
 * path, header or body.
 *
 * <p>A request is an attempt to send, whether or not the server answered, so a retry counts again. On a
 * {@code PqSslContext}, each connection that sends or receives data counts as one request.
 *
 * <p>Immutable. This and the nested interfaces are not for users to implement: later releases may add methods.
 */
public interface PqEvidence {
    /** The evidence as it is now. */
    static PqEvidence snapshot() {
        return ProcessRecord.SHARED.snapshot();
    }

    /** Whether the watched traffic was post-quantum. Show {@link #headline()} with it, which says what that is. */
    Verdict verdict();

    /** The verdict in words, with what was watched and what was not. The wording may change. */
    default String headline() {
        return verdict().name();
    }

    /** What pq-tls clients called. Past 1,000 endpoints, the rest are counted in one entry named {@code (others)}. */
    List<Endpoint> endpoints();

    /** The SDK calls that another HTTP client got. Past 1,000 entries, the rest are counted in one, as for endpoints. */
    List<Uncovered> uncovered();

    /** Requests that a post-quantum key exchange protected. */
    long postQuantumRequests();

    /** Requests that a preference let through over a classical key exchange. */
    long classicalRequests();

    /** Requests that a preference let through to {@code http://} endpoints, and with the agent, connections without TLS. */
    long plaintextRequests();

    /** Requests that left through another HTTP client, so that nothing is known of their TLS. With the agent, connections that it could not read. */
    long uncoveredRequests();

    /** Requests that the guard stopped before they reached another HTTP client. */
    long stoppedRequests();

    /** Connections that a preference refused. No request was sent over them. */
    long refusals();

    /** All of this in the format of the evidence file, which {@code pqtls report} reads. */
    String toJson();

    /** The answer to "was the watched traffic post-quantum?". */
    enum Verdict {
        /** There were watched requests, and a post-quantum key exchange protected each one. */
        POST_QUANTUM,
        /** At least one request was classical, had no TLS, or left through another HTTP client. */
        NOT_POST_QUANTUM,
        /** There was no request, or calls through other clients may have gone unseen by the guard or the agent. */
        UNKNOWN
    }

    /** One endpoint of the pq-tls clients. */
    interface Endpoint {
        /**
         * The scheme, host and port, such as {@code https://kms.us-east-1.amazonaws.com}. There is no scheme, as in
         * {@code db.example.com:5432}, where the client of a {@code PqSslContext} did not say that it speaks HTTP.
         * The JDK's {@code HttpClient} counts as one that does.
         */
        String endpoint();

        /** The SDK's names of the services that were called there, such as {@code Kms}. */
        List<String> services();

        /** The preferences that clients had for it, as {@link CipherPreference#toString()} gives them. */
        List<String> preferences();

        /** The counts for each combination of engine, TLS version, group, cipher suite and server key. */
        List<Traffic> traffic();

        /** Requests that were sent without TLS. */
        long plaintextRequests();

        /** Connections that a preference refused. One call can cause several. */
        long refusals();

        /** Why the latest of them was refused. */
        Optional<String> lastRefusal();

        /** When a client first turned to it. */
        Instant firstSeen();

        /** The time of the latest request, handshake or refusal. */
        Instant lastSeen();
    }

    /** The connections to one endpoint that negotiated the same. */
    interface Traffic {
        /** The library that spoke TLS. */
        TlsEngine engine();

        /** The version that the server chose. */
        TlsVersion tlsVersion();

        /** The key-exchange group that the server chose. */
        NamedGroup group();

        /** The cipher suite that the server chose, as in {@link Handshake#cipherSuite()}. */
        default String cipherSuite() {
            return "unknown";
        }

        /** The key of the server's certificate, as in {@link Handshake#serverKey()}. Past 16 entries it is {@code (others)}. */
        String serverKey();

        /** How the server proved who it is. It does not affect the verdict. */
        Authentication authentication();

        /** The requests that these connections carried. */
        long requests();

        /** How many such connections were opened. */
        long handshakes();
    }

    /** The calls to one service at one endpoint that one kind of other HTTP client got. */
    interface Uncovered {
        /** The SDK's name of the service, such as {@code Kms}. */
        String service();

        /** The scheme, host and port. */
        String endpoint();

        /** The name that the HTTP client gives itself, such as {@code Apache5}, or {@code UNKNOWN}. */
        String client();

        /** The requests that left through it. */
        long requests();

        /** The requests that the guard stopped. */
        long stopped();

        /** The time of the first of them. */
        Instant firstSeen();

        /** The time of the latest. */
        Instant lastSeen();
    }
}
