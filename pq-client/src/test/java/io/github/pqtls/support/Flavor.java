package io.github.pqtls.support;

import io.github.pqtls.TlsEngine;

/** Every way to make a call: each engine, blocking and asynchronous. */
public enum Flavor {
    CRT_SYNC(TlsEngine.CRT, false),
    CRT_ASYNC(TlsEngine.CRT, true),
    BORINGSSL_SYNC(TlsEngine.BORINGSSL, false),
    BORINGSSL_ASYNC(TlsEngine.BORINGSSL, true),
    BOUNCY_CASTLE_SYNC(TlsEngine.BOUNCY_CASTLE, false),
    BOUNCY_CASTLE_ASYNC(TlsEngine.BOUNCY_CASTLE, true),
    JDK_SYNC(TlsEngine.JDK, false),
    JDK_ASYNC(TlsEngine.JDK, true);

    public final TlsEngine engine;
    public final boolean async;

    Flavor(TlsEngine engine, boolean async) {
        this.engine = engine;
        this.async = async;
    }

    public static Flavor async(TlsEngine engine) {
        return valueOf(engine + "_ASYNC");
    }

    public static Flavor sync(TlsEngine engine) {
        return valueOf(engine + "_SYNC");
    }
}
