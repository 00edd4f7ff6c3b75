package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.OurJars;

/** Checks the version of pq-client. Each jar needs this class of its own, because 0.1.0 has no check to call. */
public final class ClientJar {
    private ClientJar() {}

    public static void requireSameVersion() {
        try {
            OurJars.requireOneVersion();
        } catch (NoClassDefFoundError e) {
            throw new IllegalStateException(
                    "The pq-tls jars must all have the same version, but pq-client is missing or older than pq-tuning. "
                            + "Import io.github.pqtls:pq-bom, and remove their own versions from your build.",
                    e);
        }
    }
}
