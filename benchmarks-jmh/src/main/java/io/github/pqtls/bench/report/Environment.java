package io.github.pqtls.bench.report;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import software.amazon.awssdk.core.util.VersionInfo;

/** The hardware and the versions that a run had. */
public final class Environment {
    private Environment() {}

    public static Map<String, String> describe() {
        OperatingSystemMXBean os = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put(
                "Hardware",
                processor() + ", " + os.getAvailableProcessors() + " logical cores, "
                        + Math.round(os.getTotalMemorySize() / 0x1p30) + " GiB");
        facts.put("System", os.getName() + " " + os.getVersion() + ", " + os.getArch());
        facts.put(
                "Java",
                System.getProperty("java.vm.name") + " " + Runtime.version() + "; "
                        + ManagementFactory.getGarbageCollectorMXBeans().stream()
                                .map(GarbageCollectorMXBean::getName)
                                .collect(Collectors.joining(", ")));
        facts.put(
                "Libraries",
                "pq-tls " + version("pq-tls") + ", AWS SDK " + VersionInfo.SDK_VERSION + ", aws-crt "
                        + property("/META-INF/maven/software.amazon.awssdk.crt/aws-crt/pom.properties", "version")
                        + ", Netty " + version("netty") + " (" + version("pq-netty") + " inside pq-tls)"
                        + ", netty-tcnative " + version("tcnative") + ", BouncyCastle "
                        + new BouncyCastleProvider().getVersionStr() + ", JMH " + version("jmh"));
        return facts;
    }

    static String version(String library) {
        return property("/bench-versions.properties", library);
    }

    private static String property(String resource, String name) {
        Properties properties = new Properties();
        try (InputStream in = Environment.class.getResourceAsStream(resource)) {
            if (in != null) {
                properties.load(in);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return properties.getProperty(name, "(unknown)");
    }

    private static String processor() {
        String unknown = "unnamed processor";
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            return lines.filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst()
                    .orElse(unknown);
        } catch (IOException notLinux) {
            return unknown;
        }
    }
}
