package io.github.pqtls.internal.client;

import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.crt.CrtSecurer;
import io.github.pqtls.internal.text.Text;
import io.github.pqtls.internal.text.Warnings;
import io.github.pqtls.internal.tls.BoringSsl;
import io.github.pqtls.internal.tls.BouncyCastle;
import io.github.pqtls.internal.tls.BouncyCastleJars;
import io.github.pqtls.internal.tls.Capabilities;
import io.github.pqtls.internal.tls.EngineConfig;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.crt.CRT;

/** Finds out which engines load here, and chooses one. */
public final class Engines {
    private static final Logger LOG = LoggerFactory.getLogger(Engines.class);
    private static final Map<TlsEngine, Optional<String>> LOAD_PROBLEMS = new ConcurrentHashMap<>();
    private static final Set<TlsEngine> REPORTED = ConcurrentHashMap.newKeySet();

    private Engines() {}

    /** Why the engine does not load in this JVM, with the remedy; empty if it does. */
    public static Optional<String> loadProblem(TlsEngine engine) {
        Optional<String> problem = LOAD_PROBLEMS.computeIfAbsent(engine, Engines::tryToLoad);
        return problem.isEmpty() && engine == TlsEngine.CRT && !CrtSecurer.canStart()
                ? Optional.of("it cannot start once the JVM is shutting down; build the client before that")
                : problem;
    }

    /** Chooses among all engines. */
    public static TlsEngine choose(@Nullable TlsEngine named, EngineConfig config, boolean resumptionWelcome) {
        return choose(List.of(TlsEngine.values()), named, config, resumptionWelcome);
    }

    /**
     * The named engine, or else the automatic choice.
     *
     * @param among the engines to choose from, best first
     * @param resumptionWelcome whether an engine that resumes goes first, although the configuration does not need one
     */
    public static TlsEngine choose(
            List<TlsEngine> among, @Nullable TlsEngine named, EngineConfig config, boolean resumptionWelcome) {
        if (named != null) {
            String obstacle = obstacle(named, config);
            if (obstacle == null) {
                return named;
            }
            List<TlsEngine> able =
                    among.stream().filter(engine -> isAble(engine, config)).toList();
            throw new IllegalArgumentException("The engine " + named + " cannot be used: " + obstacle + ". "
                    + (able.isEmpty()
                            ? "Nor can another." + obstacles(among, config)
                            : "Name one that can, " + able + ", or leave the engine unset."));
        }
        TlsEngine chosen = resumptionWelcome ? first(among, config.withResumption(true)) : null;
        if (chosen == null) {
            chosen = first(among, config);
        }
        if (chosen == null) {
            throw new IllegalArgumentException("No TLS engine can be used." + obstacles(among, config));
        }
        return chosen;
    }

    /** Whether the engine loads here and can honour the configuration. */
    public static boolean isAble(TlsEngine engine, EngineConfig config) {
        return obstacle(engine, config) == null;
    }

    private static @Nullable TlsEngine first(List<TlsEngine> among, EngineConfig config) {
        for (TlsEngine engine : among) {
            if (Capabilities.obstacle(engine, config) == null) {
                Optional<String> problem = loadProblem(engine);
                if (problem.isEmpty()) {
                    return engine;
                }
                if (REPORTED.add(engine)) {
                    Warnings.log(LOG, "The TLS engine " + engine + " is passed over: " + problem.get() + ".");
                }
            }
        }
        return null;
    }

    private static @Nullable String obstacle(TlsEngine engine, EngineConfig config) {
        String obstacle = Capabilities.obstacle(engine, config);
        return obstacle != null ? obstacle : loadProblem(engine).orElse(null);
    }

    private static String obstacles(List<TlsEngine> among, EngineConfig config) {
        return among.stream()
                .map(engine -> " " + engine + ": " + obstacle(engine, config) + ".")
                .collect(Collectors.joining());
    }

    private static Optional<String> tryToLoad(TlsEngine engine) {
        try {
            switch (engine) {
                case CRT -> CrtSecurer.checkLoads();
                case BORINGSSL -> BoringSsl.checkLoads();
                case BOUNCY_CASTLE -> BouncyCastle.checkLoads();
            }
            return Optional.empty();
        } catch (IOException | RuntimeException | LinkageError e) {
            String tooOld = engine == TlsEngine.BOUNCY_CASTLE ? BouncyCastleJars.tooOld() : null;
            if (tooOld != null) {
                return Optional.of(tooOld);
            }
            boolean missing = Failures.find(e, ClassNotFoundException.class) != null;
            return Optional.of(
                    "it does not load (" + (missing ? "its library is not on the class path" : Text.reason(e))
                            + "); it needs " + needs(engine) + modulePathAdvice());
        }
    }

    /** Our jars are automatic modules, which cannot require the explicit modules of BoringSSL and BouncyCastle. */
    private static String modulePathAdvice() {
        return Engines.class.getModule().isNamed()
                ? ". On the module path, also start java with --add-modules ALL-MODULE-PATH, or it ignores that library"
                : "";
    }

    private static String needs(TlsEngine engine) {
        return switch (engine) {
            case CRT ->
                "software.amazon.awssdk.crt:aws-crt 0.50.0 or later, Linux, and a writable, executable folder in "
                        + "java.io.tmpdir or aws.crt.lib.dir";
            case BORINGSSL ->
                "io.netty:netty-tcnative-boringssl-static 2.0.77 or later, and a writable, executable folder in "
                        + "java.io.tmpdir or io.netty.native.workdir";
            case BOUNCY_CASTLE -> "the dependency org.bouncycastle:bctls-jdk18on 1.87 or later, and no native code";
        };
    }
}
