package io.github.pqtls.internal.engine;

import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds which of BouncyCastle's jars is too old. Another library often brings an old bcprov alone, and the error that
 * follows then looks like a fault of bctls.
 */
final class BouncyCastleJars {
    private static final int OLDEST_MINOR = 87;
    private static final Pattern VERSION = Pattern.compile("1\\.(\\d{1,3})(\\..*)?");

    /** A class that each jar has had for years. */
    private static final Map<String, String> CLASSES = Map.of(
            "bcprov", "org/bouncycastle/util/Arrays.class",
            "bctls", "org/bouncycastle/tls/ProtocolVersion.class",
            "bcutil", "org/bouncycastle/asn1/cms/ContentInfo.class");

    private BouncyCastleJars() {}

    /** The old jars and the remedy. Null if bctls is missing, or if no jar's manifest says that it is too old. */
    static @Nullable String tooOld() {
        if (BouncyCastleJars.class.getResource("/" + CLASSES.get("bctls")) == null) {
            return null;
        }
        List<String> old = new ArrayList<>();
        new TreeMap<>(CLASSES).forEach((jar, oneClass) -> {
            Matcher version = VERSION.matcher(versionOf(oneClass));
            if (version.matches() && Integer.parseInt(version.group(1)) < OLDEST_MINOR) {
                old.add(jar + " " + version.group());
            }
        });
        return old.isEmpty()
                ? null
                : "the class path has " + String.join(" and ", old) + ", and it needs 1." + OLDEST_MINOR
                        + " or later. Another dependency may be bringing that, so import org.bouncycastle:bc-jdk18on-bom "
                        + "in your build to give all of BouncyCastle's jars one version";
    }

    private static String versionOf(String oneClass) {
        URL found = BouncyCastleJars.class.getResource("/" + oneClass);
        try {
            if (found != null && found.openConnection() instanceof JarURLConnection jar && jar.getManifest() != null) {
                Attributes manifest = jar.getMainAttributes();
                // In a jar that merges others, the manifest is the application's.
                if (String.valueOf(manifest.getValue("Bundle-SymbolicName")).startsWith("bc")) {
                    return String.valueOf(manifest.getValue("Bundle-Version"));
                }
            }
        } catch (IOException unreadable) {
            // The error that the engine met is reported instead.
        }
        return "";
    }
}
