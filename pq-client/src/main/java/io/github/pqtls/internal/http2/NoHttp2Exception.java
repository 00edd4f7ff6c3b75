package io.github.pqtls.internal.http2;

import java.io.IOException;

/** The server has not answered in HTTP/2. No request has been sent to it. */
public final class NoHttp2Exception extends IOException {
    private static final long serialVersionUID = 1L;

    /** False if it only hung up, as a server with HTTP/2 also does when it restarts. */
    public final boolean certain;

    NoHttp2Exception(boolean certain) {
        super(certain ? "the server does not speak HTTP/2" : "the server hung up before it had answered in HTTP/2");
        this.certain = certain;
    }
}
