package io.github.pqtls.testkit;

import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;

/** One connection as the server saw it. An immutable snapshot. */
public interface ServerConnection {
    /** {@code TLSv1.3} or {@code TLSv1.2}. */
    String tlsVersion();

    /** The group that the server's TLS engine reports, such as {@code X25519MLKEM768} or {@code x25519}. */
    String group();

    /** The cipher suite's IANA name. */
    String cipherSuite();

    /** Whether the group holds ML-KEM or Kyber. */
    boolean postQuantum();

    /** Whether the handshake resumed a session from a ticket. */
    boolean resumed();

    /** Whether the server had to ask for another key share. */
    boolean helloRetryRequest();

    /** The ClientHello's {@code supported_groups} in order, by name or, if unknown, like {@code 0x0a0a}. */
    List<String> offeredGroups();

    /** The ClientHello's server name (SNI). */
    Optional<String> serverName();

    /** The client's verified certificate, if the endpoint requires one. */
    Optional<X509Certificate> clientCertificate();

    /** The requests that have arrived on this connection. */
    long requests();

    /** Whether the connection was open when the snapshot was taken. */
    boolean open();
}
