package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.OurJars;
import org.springframework.boot.context.event.ApplicationStartingEvent;
import org.springframework.context.ApplicationListener;

/**
 * Checks the version of pq-client, whose 0.1.0 has no check to call. It is listed first among our listeners, because
 * the others cannot even be loaded beside that version.
 */
public final class ClientJar implements ApplicationListener<ApplicationStartingEvent> {
    @Override
    public void onApplicationEvent(ApplicationStartingEvent event) {}

    public ClientJar() {
        try {
            OurJars.requireOneVersion();
        } catch (NoClassDefFoundError e) {
            throw new IllegalStateException(
                    "The pq-tls jars must all have the same version, but pq-client is missing or older than the starter. "
                            + "Import io.github.pqtls:pq-bom, and remove their own versions from your build.",
                    e);
        }
    }
}
