package io.github.pqtls.testkit.internal.http;

import shaded.pqtls.io.netty.buffer.ByteBuf;

/** One request being served, as its connection sees it. Used on the event loop. */
interface Call {
    /** The next piece of the request body; the buffer stays the caller's. */
    void content(ByteBuf bytes, boolean last);

    void disconnected();
}
