package io.github.pqtls.testkit;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.testkit.internal.Server;
import io.github.pqtls.testkit.internal.aws.AwsServices;
import io.github.pqtls.testkit.internal.http.HttpOptions;
import io.github.pqtls.testkit.internal.net.PathOptions;
import io.github.pqtls.testkit.internal.tls.Group;
import io.github.pqtls.testkit.internal.tls.TlsOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import shaded.pqtls.io.netty.util.NetUtil;

/**
 * An HTTPS endpoint with real post-quantum TLS, in-memory AWS services and an emulated network path. It records what
 * each connection negotiated. Safe for use by several threads; its own threads are daemons.
 */
public final class TestEndpoint implements AutoCloseable {
    private final Server server;
    private final TestCa ca;
    private final Path caFile;

    private TestEndpoint(Server server, TestCa ca) {
        this.server = server;
        this.ca = ca;
        try {
            this.caFile = ca.writePem(Files.createTempFile("pq-testkit-ca-", ".pem"));
        } catch (IOException | UncheckedIOException e) {
            server.close();
            throw new IllegalStateException(
                    "Cannot write the CA file; point java.io.tmpdir at a writable folder: " + e, e);
        }
    }

    /** Starts an endpoint with the default options. */
    public static TestEndpoint start() {
        return builder().start();
    }

    /** A builder with the default options. */
    public static Builder builder() {
        return new Builder();
    }

    /** {@code https://localhost:PORT}, whatever the bind address. */
    public URI uri() {
        return URI.create("https://localhost:" + port());
    }

    /** The port that it listens on. */
    public int port() {
        return server.port();
    }

    /** A temporary PEM file with the CA's certificate, removed on close. */
    public Path caFile() {
        return caFile;
    }

    /** The CA that clients should trust. */
    public TestCa ca() {
        return ca;
    }

    /** The counts at this moment. */
    public EndpointCounts counts() {
        return server.ledger().counts();
    }

    /** The newest 10,000 connections whose handshake completed, oldest first. */
    public List<ServerConnection> connections() {
        return server.ledger().connections();
    }

    /** Clears the counts, except {@link EndpointCounts#open()}, and the connection records. The services keep their data. */
    public void reset() {
        server.ledger().reset();
    }

    /** Replaces the ticket keys, so that no ticket issued so far resumes. */
    public void rotateTicketKeys() {
        server.rotateTicketKeys();
    }

    /** Aborts every open connection with a TCP RST, and returns when they are gone. */
    public void resetConnections() {
        server.resetConnections();
    }

    /**
     * Closes every open connection with close_notify and FIN, and returns when they are gone. One whose client has not
     * taken its pending bytes within five seconds is cut off.
     */
    public void closeConnections() {
        server.closeConnections();
    }

    /** Creates a symmetric KMS key that is ready for use, and returns its ARN. */
    public String createKey() {
        return server.services().createKey();
    }

    /** Closes the port and all connections, interrupts the handlers and removes the CA file. May be called again. */
    @Override
    public void close() {
        server.close();
        try {
            Files.deleteIfExists(caFile);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot remove " + caFile, e);
        }
    }

    @Override
    public String toString() {
        return "TestEndpoint[" + uri() + "]";
    }

    /** An invalid value fails at once, and a contradiction in {@link #start()}, with an IllegalArgumentException. */
    public static final class Builder {
        private List<Group> groups = Group.DEFAULTS;
        private boolean tls12Only;
        private int classicalEvery;
        private boolean sessionTickets = true;
        private long roundTripNanos;
        private long serviceNanos;
        private long idleNanos;
        private int maxRequests;
        private long silentDropNanos;
        private long resetNanos;
        private int maxClientHelloSize;
        private int pieceSize;
        private @Nullable TestCa ca;
        private @Nullable TestCertificate certificate;
        private @Nullable X509Certificate clientCa;
        private InetAddress bindAddress = NetUtil.LOCALHOST4;
        private int port;
        private @Nullable TestHandler handler;

        private Builder() {}

        /**
         * The key-exchange groups, most preferred first, in any letter case: X25519MLKEM768, SecP256r1MLKEM768,
         * SecP384r1MLKEM1024, MLKEM1024, X25519Kyber768Draft00, x25519, secp256r1, secp384r1. The first that the
         * client also has is chosen, with a HelloRetryRequest if need be, except that no round trip is spent to swap
         * one classical group for another. Default: the first three, x25519, secp256r1.
         *
         * @throws IllegalStateException if a group needs a newer BouncyCastle than the class path has
         */
        public Builder groups(String... names) {
            List<Group> named = Group.parse(names);
            named.forEach(Group::checkServable);
            groups = named;
            return this;
        }

        /** Speaks TLS 1.2 alone, and so only the classical groups. Default: TLS 1.3 and 1.2. */
        public Builder tls12Only() {
            tls12Only = true;
            return this;
        }

        /** Sends every nth ClientHello to a node with only x25519 and secp256r1, and the same ticket keys. Default: none. */
        public Builder classicalEvery(int n) {
            classicalEvery = positive("classicalEvery", n);
            return this;
        }

        /** Whether to issue session tickets. Default: true. */
        public Builder sessionTickets(boolean enabled) {
            sessionTickets = enabled;
            return this;
        }

        /** Adds this round-trip time. A new TLS 1.3 connection costs two more, for TCP and TLS. Default: zero. */
        public Builder roundTripTime(Duration time) {
            roundTripNanos = nanos("roundTripTime", time);
            return this;
        }

        /** The time that each request waits before the services or the handler get it. Default: zero. */
        public Builder serviceTime(Duration time) {
            serviceNanos = nanos("serviceTime", time);
            return this;
        }

        /** Closes a connection, used or not, that has had no request in progress for this long. Default: never. */
        public Builder idleTimeout(Duration timeout) {
            idleNanos = positiveNanos("idleTimeout", timeout);
            return this;
        }

        /** Answers a connection's nth request with {@code Connection: close}. Default: no limit. */
        public Builder maxRequestsPerConnection(int n) {
            maxRequests = positive("maxRequestsPerConnection", n);
            return this;
        }

        /** Swallows all that a client sends once its connection was idle this long, like a NAT. Default: never. */
        public Builder silentDropAfterIdle(Duration idle) {
            silentDropNanos = positiveNanos("silentDropAfterIdle", idle);
            return this;
        }

        /** Answers a client's next bytes with a TCP RST once its connection was idle this long. Default: never. */
        public Builder resetAfterIdle(Duration idle) {
            resetNanos = positiveNanos("resetAfterIdle", idle);
            return this;
        }

        /** Swallows a connection whose first ClientHello, with its record header, is larger. Default: no limit. */
        public Builder maxClientHelloSize(int bytes) {
            maxClientHelloSize = positive("maxClientHelloSize", bytes);
            return this;
        }

        /** Delivers the handshake in pieces of this size, both ways, each flushed separately. Default: whole. */
        public Builder splitWrites(int bytes) {
            pieceSize = positive("splitWrites", bytes);
            return this;
        }

        /** The CA of {@link TestEndpoint#caFile()} and of ACM. Default: the certificate's issuer, or else a new CA. */
        public Builder ca(TestCa ca) {
            this.ca = requireNonNull(ca, "ca");
            return this;
        }

        /** The server's certificate. Default: RSA-2048, for localhost and 127.0.0.1, from the CA. */
        public Builder certificate(TestCertificate certificate) {
            this.certificate = requireNonNull(certificate, "certificate");
            return this;
        }

        /** Requires a client certificate from this CA. Default: none is asked for. */
        public Builder requireClientCertificate(TestCa issuer) {
            clientCa = requireNonNull(issuer, "issuer").certificate();
            return this;
        }

        /** The address to listen on. The endpoint checks no credentials, so keep it private. Default: 127.0.0.1. */
        public Builder bindAddress(InetAddress address) {
            bindAddress = requireNonNull(address, "address");
            return this;
        }

        /** The port to listen on, which may be one that a closed endpoint just used. Default: 0, any free port. */
        public Builder port(int port) {
            check(port >= 0 && port <= 65535, "port must be from 0 to 65535, but is " + port);
            this.port = port;
            return this;
        }

        /** Answers every request with this handler. Default: the built-in AWS services. */
        public Builder handler(TestHandler handler) {
            this.handler = requireNonNull(handler, "handler");
            return this;
        }

        /** Starts an endpoint, and returns when it listens. The builder can be used again. */
        public TestEndpoint start() {
            check(
                    silentDropNanos == 0 || resetNanos == 0,
                    "silentDropAfterIdle and resetAfterIdle contradict each other: set only one");
            TestCa trusted = ca != null ? ca : certificate != null ? certificate.issuer() : TestCa.create();
            TestCertificate served =
                    certificate != null ? certificate : trusted.issue(KeyType.RSA_2048, "localhost", "127.0.0.1");
            Server server = new Server(
                    new InetSocketAddress(bindAddress, port),
                    new PathOptions(roundTripNanos, pieceSize, silentDropNanos, resetNanos, maxClientHelloSize),
                    new TlsOptions(groups, tls12Only, classicalEvery, sessionTickets, served.leaf(), clientCa),
                    new HttpOptions(serviceNanos, idleNanos, maxRequests, handler),
                    new AwsServices(trusted.authority()));
            return new TestEndpoint(server, trusted);
        }

        private static int positive(String option, int value) {
            check(value > 0, option + " must be at least 1, but is " + value);
            return value;
        }

        private static long positiveNanos(String option, Duration value) {
            check(
                    requireNonNull(value, option).compareTo(Duration.ZERO) > 0,
                    option + " must be positive, but is " + value);
            return nanos(option, value);
        }

        private static long nanos(String option, Duration value) {
            check(
                    !requireNonNull(value, option).isNegative() && value.toDays() <= 365,
                    option + " must be from zero to a year, but is " + value);
            return value.toNanos();
        }

        private static void check(boolean valid, String message) {
            if (!valid) {
                throw new IllegalArgumentException(message);
            }
        }
    }
}
