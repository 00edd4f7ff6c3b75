package io.github.pqtls.internal.http2;

import java.io.IOException;

/** The server has shown that it does not speak HTTP/2. No request has been sent to it. */
public final class NoHttp2Exception extends IOException {
    private static final long serialVersionUID = 1L;

    NoHttp2Exception() {
        super("the server does not speak HTTP/2");
    }
}
