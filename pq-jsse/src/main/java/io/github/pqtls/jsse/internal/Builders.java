package io.github.pqtls.jsse.internal;

import io.github.pqtls.internal.text.Dialect;
import io.github.pqtls.jsse.PqSslContext;
import java.util.function.BiConsumer;

/** What the starter sets on a builder, and users cannot. */
public final class Builders {
    /** Replaced when the builder's class is initialised, which is before there is any builder. */
    @SuppressWarnings("NonFinalStaticField")
    public static volatile BiConsumer<PqSslContext.Builder, Dialect> dialects = (builder, dialect) -> {};

    private Builders() {}
}
