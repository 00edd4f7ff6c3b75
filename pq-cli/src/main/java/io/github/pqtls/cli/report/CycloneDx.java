package io.github.pqtls.cli.report;

import io.github.pqtls.cli.text.AsciiJson;
import io.github.pqtls.internal.evidence.Version;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The report as a cryptographic bill of materials, in CycloneDX 1.6. Each row of calls that were sent is a service, which
 * depends on the key exchange and the TLS version that protected them.
 */
final class CycloneDx {
    /** NIST's security category for each size of ML-KEM. */
    private static final Map<String, Integer> CATEGORIES = Map.of("512", 1, "768", 3, "1024", 5);

    private static final Pattern ML_KEM = Pattern.compile("(?:MLKEM|Kyber)(512|768|1024)");

    private CycloneDx() {}

    static void print(PrintWriter out, Fleet fleet, Instant now) {
        List<Row> sent = fleet.rows().stream()
                .filter(row -> row.key.kind().offends || row.key.kind() == Kind.POST_QUANTUM)
                .toList();
        Map<String, Row> groups = new TreeMap<>();
        Set<String> versions = new TreeSet<>();
        for (Row row : sent) {
            if (row.key.group() != null && row.key.tlsVersion() != null) {
                groups.putIfAbsent(row.key.group(), row);
                versions.add(row.key.tlsVersion());
            }
        }
        List<Object> components = new ArrayList<>();
        groups.forEach((group, row) -> components.add(algorithm(group, row.key.kind() == Kind.POST_QUANTUM)));
        versions.forEach(version -> components.add(protocol(version)));
        List<Integer> numbers = IntStream.range(0, sent.size()).boxed().toList();
        AsciiJson.print(
                out,
                object(
                        "bomFormat",
                        "CycloneDX",
                        "specVersion",
                        "1.6",
                        "serialNumber",
                        "urn:uuid:" + UUID.randomUUID(),
                        "version",
                        1,
                        "metadata",
                        metadata(fleet, now),
                        "components",
                        components,
                        "services",
                        AsciiJson.each(numbers, number -> service(number, sent.get(number))),
                        "dependencies",
                        AsciiJson.each(
                                numbers.stream()
                                        .filter(number -> sent.get(number).key.group() != null
                                                || sent.get(number).key.kind() == Kind.PLAINTEXT)
                                        .toList(),
                                number -> dependency(number, sent.get(number))),
                        // It lists what these calls negotiated, not all the cryptography of the application.
                        "compositions",
                        List.of(object("aggregate", "incomplete"))));
    }

    private static Object metadata(Fleet fleet, Instant now) {
        List<Object> properties = new ArrayList<>(
                List.of(property("verdict", fleet.verdict()), property("processes", fleet.processes())));
        if (fleet.since != null && fleet.until != null) {
            properties.addAll(List.of(property("since", fleet.since), property("until", fleet.until)));
        }
        fleet.problems.forEach(problem -> properties.add(property("problem", problem.message())));
        return object(
                "timestamp", now.toString(),
                "lifecycles", List.of(object("phase", "operations")),
                "tools",
                        object(
                                "components",
                                List.of(object("type", "application", "name", "pqtls", "version", Version.CURRENT))),
                "properties", properties);
    }

    private static Object algorithm(String group, boolean postQuantum) {
        Matcher kem = ML_KEM.matcher(group);
        Map<String, Object> facts = object("primitive", postQuantum ? "unknown" : "key-agree");
        if (!postQuantum) {
            facts.put("nistQuantumSecurityLevel", 0);
        } else if (kem.find()) {
            facts.put("primitive", kem.start() == 0 ? "kem" : "combiner");
            facts.put("parameterSetIdentifier", kem.group(1));
            facts.put("nistQuantumSecurityLevel", Objects.requireNonNull(CATEGORIES.get(kem.group(1))));
        }
        return asset("algorithm", group, facts);
    }

    private static Object protocol(String version) {
        return asset("protocol", version, object("type", "tls", "version", version.replace("TLS ", "")));
    }

    private static Object asset(String type, String name, Object facts) {
        return object(
                "type",
                "cryptographic-asset",
                "bom-ref",
                type + ":" + name,
                "name",
                name,
                "cryptoProperties",
                object("assetType", type, type + "Properties", facts));
    }

    private static Object service(int number, Row row) {
        List<Object> properties = new ArrayList<>(
                List.of(property("kind", row.key.kind()), property("requests", row.count), property("via", row.how())));
        if (row.key.serverKey() != null && row.key.authentication() != null) {
            properties.add(property("serverKey", row.key.serverKey()));
            properties.add(property("authentication", row.key.authentication()));
        }
        row.services.list().forEach(service -> properties.add(property("service", service)));
        Map<String, Object> service = object("bom-ref", "service:" + number, "name", row.key.endpoint());
        // The schema takes only addresses here, and "(others)" is none.
        if (row.key.endpoint().matches("https?://([a-z0-9._-]+|\\[[0-9a-f:.]+])(:\\d+)?")) {
            service.put("endpoints", List.of(row.key.endpoint()));
        }
        service.put("properties", properties);
        return service;
    }

    /** In CycloneDX an empty list means "none", and no entry means "unknown", as for calls that are not covered. */
    private static Object dependency(int number, Row row) {
        return object(
                "ref",
                "service:" + number,
                "dependsOn",
                row.key.group() == null
                        ? List.of()
                        : List.of("algorithm:" + row.key.group(), "protocol:" + row.key.tlsVersion()));
    }

    private static Object property(String name, Object value) {
        return object("name", "pqtls:" + name, "value", value.toString());
    }

    private static Map<String, Object> object(Object... namesAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return object;
    }
}
