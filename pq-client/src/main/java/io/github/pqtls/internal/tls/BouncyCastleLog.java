package io.github.pqtls.internal.tls;

import java.util.List;
import java.util.logging.Filter;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/**
 * BouncyCastle logs each failed handshake with its stack trace, and each security property that it reads, and has no
 * switch for one context. This drops what it logs about our engines, and leaves the application's own use of it alone.
 */
final class BouncyCastleLog {
    /** Held, because a logger that is collected loses its filter. */
    private static final List<Logger> LOGGERS = Stream.of(
                    "ProvTlsClient", "PropertyUtils", "DisabledAlgorithmConstraints")
            .map(name -> Logger.getLogger("org.bouncycastle.jsse.provider." + name))
            .toList();

    private BouncyCastleLog() {}

    static void quieten() {
        for (Logger logger : LOGGERS) {
            Filter others = logger.getFilter();
            // Whoever turns the details on is looking for a fault, and gets everything.
            logger.setFilter(record ->
                    (logger.isLoggable(Level.FINE) || !calledByUs()) && (others == null || others.isLoggable(record)));
        }
    }

    private static boolean calledByUs() {
        String own = BouncyCastleLog.class.getName();
        String ours = BouncyCastleLog.class.getPackageName();
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .anyMatch(name -> name.startsWith(ours) && !name.startsWith(own)));
    }
}
