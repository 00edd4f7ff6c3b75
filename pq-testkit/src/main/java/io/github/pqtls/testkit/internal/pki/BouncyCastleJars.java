package io.github.pqtls.testkit.internal.pki;

import java.io.IOException;
import java.lang.module.ModuleDescriptor.Version;
import java.net.JarURLConnection;
import java.net.URL;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import java.util.jar.Manifest;

/**
 * Explains a failure that comes from an old BouncyCastle jar. The work is tried first, and no version is refused as
 * such, because which releases work together depends on the feature.
 */
public final class BouncyCastleJars {
    /** The release that the testkit is built with. */
    public static final String RELEASE = "1.87";

    private record Jar(String name, String someClass) {}

    private static final List<Jar> JARS = List.of(
            new Jar("bcprov", "jce/provider/BouncyCastleProvider"),
            new Jar("bcutil", "asn1/cms/ContentInfo"),
            new Jar("bcpkix", "openssl/PEMParser"),
            new Jar("bctls", "tls/TlsUtils"));

    /** Work that uses BouncyCastle. */
    public interface Work<T> {
        T run() throws GeneralSecurityException, IOException;
    }

    /** The class path is at fault, so a retry cannot help. */
    public static final class UnusableException extends IllegalStateException {
        private static final long serialVersionUID = 1;

        private UnusableException(String message, Throwable cause) {
            super(message, cause);
        }
    }

    private BouncyCastleJars() {}

    /** Runs work that has no reason to fail but the class path. The feature starts the message. */
    public static <T> T needed(String feature, Work<T> work) {
        try {
            return work.run();
        } catch (LinkageError | GeneralSecurityException | IOException e) {
            throw unusable(feature, e);
        }
    }

    public static UnusableException unusable(String feature, Throwable cause) {
        List<String> old = JARS.stream().flatMap(jar -> ifOld(jar).stream()).toList();
        String reason = old.isEmpty()
                ? " failed with " + cause + ", so the BouncyCastle jars may be incomplete or of different releases"
                : " needs a newer BouncyCastle: " + String.join(", and ", old);
        return new UnusableException(
                feature + reason + ". Import org.bouncycastle:bc-jdk18on-bom:" + RELEASE
                        + " in dependencyManagement (in Gradle, as a platform), and exclude any BouncyCastle jar whose"
                        + " name does not end in -jdk18on.",
                cause);
    }

    /** Reads the manifest, since the classes of a mismatched jar may not load. */
    private static Optional<String> ifOld(Jar jar) {
        URL url = BouncyCastleJars.class.getClassLoader().getResource("org/bouncycastle/" + jar.someClass() + ".class");
        try {
            if (url != null && url.openConnection() instanceof JarURLConnection connection) {
                Manifest manifest = connection.getManifest();
                String version =
                        manifest == null ? null : manifest.getMainAttributes().getValue("Bundle-Version");
                if (version != null && Version.parse(version).compareTo(Version.parse(RELEASE)) < 0) {
                    return Optional.of(jar.name() + " " + version + " is too old ("
                            + connection.getJarFileURL().getPath() + ")");
                }
            }
            return Optional.empty();
        } catch (IOException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
    }
}
