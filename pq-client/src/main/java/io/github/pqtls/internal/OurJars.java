package io.github.pqtls.internal;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Our other jars use this one's internals, so a mix of versions would fail later and obscurely. They all call this
 * class, so its name and its method must stay.
 */
public final class OurJars {
    private static final List<String> OTHERS =
            List.of("pq-aws", "pq-netty", "pq-boringssl", "pq-tuning", "pq-jsse", "pq-spring-boot-starter");
    private static final @Nullable String MISMATCH = findMismatch();

    private OurJars() {}

    /** Throws an IllegalStateException that names the jars and the remedy. */
    public static void requireOneVersion() {
        if (MISMATCH != null) {
            throw new IllegalStateException(MISMATCH);
        }
    }

    private static @Nullable String findMismatch() {
        for (String artifact : OTHERS) {
            String version = versionOf(artifact);
            String ours = version == null ? null : versionOf("pq-client");
            if (ours != null && !ours.equals(version)) {
                return "The pq-tls jars must all have the same version, but pq-client is " + ours + " and " + artifact
                        + " is " + version
                        + ". Import io.github.pqtls:pq-bom, and remove their own versions from your build.";
            }
        }
        return null;
    }

    /** Maven puts this file in every jar, also in those of 0.1.0. Null if the jar is absent, or a build removed the file. */
    private static @Nullable String versionOf(String artifact) {
        ClassLoader loader = OurJars.class.getClassLoader();
        String name = "META-INF/maven/io.github.pqtls/" + artifact + "/pom.properties";
        try (InputStream in = loader == null ? null : loader.getResourceAsStream(name)) {
            Properties properties = new Properties();
            if (in != null) {
                properties.load(in);
            }
            return properties.getProperty("version");
        } catch (IOException unreadable) {
            return null;
        }
    }
}
