package io.github.pqtls.internal;

/** Bounds on what a server or a file can make the client hold. docs/reference/configuration.md states them. */
public final class Limits {
    /** All that a server may send before its handshake is done. */
    public static final int HANDSHAKE_BYTES = 256 * 1024;

    public static final int RESPONSE_HEADER_BYTES = 64 * 1024;

    public static final String HEADERS_TOO_LARGE =
            "the response's headers are over the limit of " + RESPONSE_HEADER_BYTES / 1024 + " KiB";

    /** Response bytes that may wait for a slow reader. Beyond them the socket is not read. */
    public static final int RESPONSE_WINDOW_BYTES = 256 * 1024;

    /** Request bytes that are handed to an engine at a time. */
    public static final int REQUEST_CHUNK_BYTES = 64 * 1024;

    public static final int CERTIFICATE_FILE_BYTES = 16 * 1024 * 1024;

    /** Beyond this many endpoints, the pools that were called longest ago are closed, unless they are busy. */
    public static final int ENDPOINTS = 256;

    /** Connections to one endpoint that are being opened at once. More would starve each other into their timeouts. */
    public static final int OPENINGS = 64;

    /** Endpoints, and likewise kinds of uncovered call, that the evidence names. The rest are counted together. */
    public static final int EVIDENCE_ENTRIES = 1000;

    private Limits() {}
}
