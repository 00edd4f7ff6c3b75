package io.github.pqtls.cli.report;

import io.github.pqtls.cli.text.AsciiJson;
import io.github.pqtls.internal.evidence.Names;
import io.github.pqtls.internal.evidence.Version;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The report as a cryptographic bill of materials, in CycloneDX 1.6. Its subject is the processes. They depend on one
 * service for each row of calls that were sent, and that depends on the assets that protected them.
 */
final class CycloneDx {
    private static final String SUBJECT = "processes";

    private final List<Row> sent;
    private final CryptoAssets assets = new CryptoAssets();

    private CycloneDx(List<Row> sent) {
        this.sent = sent;
        sent.forEach(row -> assets.add(row.key));
    }

    static void print(PrintWriter out, Fleet fleet, Verdict verdict, Instant now) {
        CycloneDx bill = new CycloneDx(
                fleet.rows().stream().filter(row -> row.key.kind().sent()).toList());
        Map<String, Object> json = object("bomFormat", "CycloneDX", "specVersion", "1.6");
        json.put("serialNumber", "urn:uuid:" + UUID.randomUUID());
        json.put("version", 1);
        json.put("metadata", metadata(fleet, verdict, now));
        json.put("components", AsciiJson.each(bill.assets.all(), Supplier::get));
        json.put("services", AsciiJson.each(bill.numbers(row -> true), bill::service));
        json.put("dependencies", bill.dependencies());
        json.put("compositions", bill.compositions());
        AsciiJson.print(out, json);
    }

    static Map<String, Object> object(Object... namesAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return object;
    }

    private static Object metadata(Fleet fleet, Verdict verdict, Instant now) {
        List<Object> properties = new ArrayList<>(List.of(
                property("verdict", verdict.value()),
                property("headline", verdict.headline()),
                property("wholeProcess", fleet.wholeProcess()),
                property("processes", fleet.processes())));
        if (fleet.since != null && fleet.until != null) {
            properties.addAll(List.of(property("since", fleet.since), property("until", fleet.until)));
        }
        Wording.basis(fleet).forEach(sentence -> properties.add(property("basis", sentence)));
        fleet.problems.forEach(problem -> properties.add(property("problem", problem.message())));
        Wording.idleExceptions(fleet.terms).forEach(sentence -> properties.add(property("idleException", sentence)));
        Object tool = object("type", "application", "name", "pqtls", "version", Version.CURRENT);
        Map<String, Object> subject = object("type", "application", "bom-ref", SUBJECT);
        subject.put("name", "The processes in the evidence");
        subject.put("description", verdict.headline());
        return object(
                "timestamp", now.toString(),
                "lifecycles", List.of(object("phase", "operations")),
                "tools", object("components", List.of(tool)),
                "component", subject,
                "properties", properties);
    }

    private Object service(int number) {
        Row row = sent.get(number);
        Map<String, Object> service = object("bom-ref", reference(number), "name", row.key.endpoint());
        List<Object> properties = new ArrayList<>(
                List.of(property("kind", row.key.kind()), property("requests", row.count), property("via", row.how())));
        Row.Tls tls = row.key.tls();
        if (tls != null) {
            properties.add(property("cipherSuite", tls.cipherSuite()));
            properties.add(property("serverKey", tls.serverKey()));
            properties.add(property("authentication", tls.authentication()));
        }
        row.services.list().forEach(name -> properties.add(property("service", name)));
        if (row.key.origin() != null && !row.usedBy().isEmpty()) {
            properties.add(property("library", row.usedBy()));
        }
        AcceptFile.Line exception = row.key.accepted();
        if (exception != null) {
            service.put("group", Section.ACCEPTED);
            properties.add(property("acceptedUntil", exception.lastDay()));
            properties.add(property("acceptedReason", exception.reason()));
        }
        // The schema takes only URIs here, and neither "(others)" nor a bare host and port is one.
        if (row.key.endpoint().matches("https?://([a-z0-9._-]+|\\[[0-9a-f:.]+])(:\\d+)?")) {
            service.put("endpoints", List.of(row.key.endpoint()));
        }
        service.put("properties", properties);
        return service;
    }

    /** In CycloneDX an empty list means "none", and no entry means "unknown", as for calls that are not covered. */
    private Object dependencies() {
        List<Integer> subjectThenRows =
                Stream.concat(Stream.of(-1), numbers(CycloneDx::known).stream()).toList();
        return AsciiJson.each(
                subjectThenRows,
                number -> number < 0
                        ? object("ref", SUBJECT, "dependsOn", references(row -> true))
                        : object("ref", reference(number), "dependsOn", assets.add(sent.get(number).key)));
    }

    /** The processes have more cryptography than their watched calls negotiated. */
    private Object compositions() {
        List<Object> compositions = new ArrayList<>();
        compositions.add(
                object("aggregate", "incomplete", "assemblies", List.of(SUBJECT), "dependencies", List.of(SUBJECT)));
        List<String> unknown = references(row -> !known(row));
        if (!unknown.isEmpty()) {
            compositions.add(object("aggregate", "unknown", "dependencies", unknown));
        }
        return compositions;
    }

    private static boolean known(Row row) {
        return row.key.kind() != Kind.UNCOVERED && !row.key.endpoint().equals(Names.OTHERS);
    }

    private List<Integer> numbers(Predicate<Row> rows) {
        return IntStream.range(0, sent.size())
                .filter(number -> rows.test(sent.get(number)))
                .boxed()
                .toList();
    }

    private List<String> references(Predicate<Row> rows) {
        return numbers(rows).stream().map(CycloneDx::reference).toList();
    }

    private static String reference(int number) {
        return "service:" + number;
    }

    private static Object property(String name, Object value) {
        return object("name", "pqtls:" + name, "value", value.toString());
    }
}
