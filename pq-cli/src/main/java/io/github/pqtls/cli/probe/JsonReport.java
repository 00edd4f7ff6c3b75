package io.github.pqtls.cli.probe;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.github.pqtls.Authentication;
import io.github.pqtls.Handshake;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.cli.text.AsciiJson;
import io.github.pqtls.internal.evidence.Version;
import io.github.pqtls.internal.tls.Certificates;
import java.io.PrintWriter;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The report for programs. Its fields are promised in docs/reference/cli.md: add to them, but rename none. */
final class JsonReport {

    private JsonReport() {}

    static void print(
            PrintWriter out, Instant started, Question question, TlsEngine engine, List<EndpointReport> reports) {
        JsonObject root = new JsonObject();
        root.addProperty("exitCode", Verdict.exitCode(reports));
        root.addProperty("time", started.truncatedTo(ChronoUnit.MILLIS).toString());
        root.addProperty("version", Version.CURRENT);
        root.addProperty("engine", engine.name());
        root.addProperty("transport", question.quic() ? "QUIC" : "TCP");
        root.addProperty("preference", question.preference().toString());
        JsonArray endpoints = new JsonArray();
        reports.forEach(report -> endpoints.add(endpoint(report)));
        root.add("endpoints", endpoints);
        AsciiJson.print(out, root);
    }

    private static JsonObject endpoint(EndpointReport report) {
        JsonObject json = new JsonObject();
        json.addProperty("endpoint", report.endpoint().toString());
        json.addProperty("proxy", Objects.toString(report.proxy(), null));
        add(json, report.finding());
        JsonArray addresses = new JsonArray();
        report.addresses().forEach(seen -> addresses.add(address(seen)));
        json.add("addresses", addresses);
        return json;
    }

    private static void add(JsonObject json, Finding finding) {
        json.addProperty("verdict", finding.verdict().name());
        json.addProperty("reason", finding.reason());
        json.addProperty("remedy", finding.remedy());
    }

    private static JsonObject address(Evidence seen) {
        JsonObject json = new JsonObject();
        json.addProperty("address", seen.address());
        add(json, Judge.address(seen));
        json.add("tlsVersions", strings(seen.versions));
        json.add("groups", strings(seen.groups));
        json.add("untestedGroups", strings(seen.untested));
        json.addProperty("resumption", seen.resumes);
        json.add("defaultClient", seen.samples.isEmpty() ? null : defaultClient(seen));
        json.add("certificate", seen.certificate == null ? null : certificate(seen.certificate, seen.authentication));
        return json;
    }

    private static JsonObject defaultClient(Evidence seen) {
        Optional<Handshake> typical = Optional.ofNullable(seen.median());
        JsonObject json = new JsonObject();
        json.addProperty("samples", seen.samples.size());
        long postQuantum =
                seen.secured().stream().filter(Handshake::postQuantum).count();
        json.addProperty("postQuantum", postQuantum);
        json.addProperty("classical", seen.secured().size() - postQuantum);
        json.addProperty("refused", seen.refusals().size());
        json.addProperty("failed", seen.faults().size());
        json.addProperty("clientHelloBytes", seen.samples.get(0).helloBytes());
        json.addProperty("group", typical.map(h -> h.group().ianaName()).orElse(null));
        json.addProperty(
                "cipherSuite",
                typical.filter(h -> !seen.question.quic())
                        .map(Handshake::cipherSuite)
                        .orElse(null));
        json.addProperty("serverKey", typical.map(Handshake::serverKey).orElse(null));
        json.addProperty(
                "authentication", typical.map(h -> h.authentication().name()).orElse(null));
        json.addProperty("helloRetryRequest", seen.helloRetried());
        json.addProperty(
                "handshakeMillis",
                typical.map(h -> h.duration().toNanos() / 1e6).orElse(null));
        json.addProperty("bytesSent", typical.map(Handshake::bytesSent).orElse(null));
        json.addProperty("bytesReceived", typical.map(Handshake::bytesReceived).orElse(null));
        return json;
    }

    private static JsonObject certificate(X509Certificate certificate, Authentication authentication) {
        JsonObject json = new JsonObject();
        json.addProperty("key", Certificates.keyName(certificate));
        json.addProperty("signature", Certificates.signatureName(certificate));
        json.addProperty("authentication", authentication.name());
        json.addProperty("subject", certificate.getSubjectX500Principal().getName());
        json.addProperty("issuer", certificate.getIssuerX500Principal().getName());
        json.addProperty("notAfter", certificate.getNotAfter().toInstant().toString());
        return json;
    }

    private static JsonArray strings(Collection<?> values) {
        JsonArray array = new JsonArray();
        values.forEach(value -> array.add(value.toString()));
        return array;
    }
}
