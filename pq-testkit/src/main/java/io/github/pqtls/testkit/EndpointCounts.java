package io.github.pqtls.testkit;

import java.util.Map;

/** What an endpoint has seen since it started or was last reset. An immutable snapshot. */
public interface EndpointCounts {
    /** HTTP requests. One counts as soon as its head arrives, before any answer. */
    long requests();

    /** Requests by the key-exchange group that protected them. A group with none is left out. */
    Map<String, Long> requestsByGroup();

    /** TCP connections accepted. */
    long accepted();

    /** TCP connections open now. A reset leaves this alone. */
    long open();

    /** TLS handshakes completed. In TLS 1.3 the server completes just after the client does. */
    long handshakes();

    /** Connections that carried their first request. */
    long used();

    /** Of the connections {@linkplain #used() used}, those resumed from a ticket. */
    long resumed();

    /** Of the connections {@linkplain #used() used}, those that needed a HelloRetryRequest. */
    long helloRetries();

    /** TLS bytes that reached the server. Bytes that the path swallowed do not count. */
    long bytesIn();

    /** TLS bytes that the server sent. */
    long bytesOut();
}
