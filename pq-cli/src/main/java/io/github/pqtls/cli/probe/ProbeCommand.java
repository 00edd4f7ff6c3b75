package io.github.pqtls.cli.probe;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.cli.text.Subcommand;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.config.ProxyRules;
import io.github.pqtls.internal.config.Values;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The probe's flags. All input is checked before the first look-up. */
@Command(
        name = "probe",
        description =
                "Whether endpoints are post-quantum, and what to do if not. Makes handshakes only, and needs no credentials.",
        sortOptions = false,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            " 0:Every endpoint is post-quantum, or accepted by --preference.",
            " 1:At least one is not. This wins over 2.",
            " 2:Could not tell: unreachable, or a certificate problem.",
            "64:Bad input."
        })
public final class ProbeCommand extends Subcommand {
    @Parameters(paramLabel = "ENDPOINT", split = ",", description = "A host, host:port or https:// URL.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--service", split = ",", paramLabel = "NAME", description = "An AWS service, such as kms.")
    private List<String> services = new ArrayList<>();

    @Option(names = "--region", split = ",", paramLabel = "REGION", description = "A region for each --service.")
    private List<String> regions = new ArrayList<>();

    @Option(names = "--fips", description = "Use the services' FIPS endpoints.")
    private boolean fips;

    @Option(names = "--file", paramLabel = "FILE", description = "A list or CSV of endpoints; - for standard input.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--ca",
            paramLabel = "FILE",
            description =
                    "The CAs to trust, as PEM, DER, or a trust store whose password is in PQTLS_TRUSTED_CERTIFICATES_PASSWORD. Default: the JVM's.")
    private @Nullable Path ca;

    @Option(
            names = "--proxy",
            paramLabel = "URL",
            description =
                    "http://[user:password@]host:port, or none. Default: as the client, from https.proxyHost, HTTPS_PROXY and NO_PROXY.")
    private @Nullable String proxy;

    @Option(
            names = "--preference",
            paramLabel = "NAME",
            description =
                    "Judge by this preference, written as for pqtls.cipherPreference, such as cnsa2 or require+ML-DSA. Default: require.")
    private String preference = "require";

    @Option(names = "--quic", description = "Probe HTTP/3 on the endpoint's UDP port, and not TLS over TCP.")
    private boolean quic;

    @Option(
            names = "--samples",
            paramLabel = "N",
            description =
                    "Handshakes as the default client with each address, to find a mixed fleet. At most 1000. Default: ${DEFAULT-VALUE}.")
    private int samples = 20;

    @Option(
            names = "--parallel",
            paramLabel = "N",
            description = "Addresses probed at once, at most 64. Default: ${DEFAULT-VALUE}.")
    private int parallel = 8;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "For each look-up, connection and handshake. Default: 5s.")
    private Duration timeout = Duration.ofSeconds(5);

    @Option(names = "--json", description = "Print JSON, not tables.")
    private boolean json;

    @Override
    public Integer call() {
        check(samples >= 1 && samples <= 1000, "--samples must be from 1 to 1000.");
        check(parallel >= 1 && parallel <= 64, "--parallel must be from 1 to 64.");
        check(
                timeout.toMillis() >= 1 && timeout.compareTo(Duration.ofMinutes(10)) <= 0,
                "--timeout must be from 1ms to 10m.");
        Set<Endpoint> endpoints = endpoints();
        check(
                !quic || proxy == null || proxy.equalsIgnoreCase("none"),
                "QUIC cannot go through an HTTP proxy. Leave out --proxy or --quic.");
        ProxyRules proxies = proxies(quic ? "none" : proxy);
        Question question = new Question(preference(), quic);
        check(
                !Handshakes.selective().isEmpty(),
                "The probe needs an engine that can limit its offer. Run `pqtls engines`.");
        Instant started = Instant.now();
        PrintWriter out = out();
        try (Handshakes handshakes = new Handshakes(question.preference(), ca, caPassword(), timeout);
                QuicHandshakes udp =
                        quic ? new QuicHandshakes(question, handshakes::newCertificateCheck, timeout) : null) {
            List<EndpointReport> reports = new Prober(
                            handshakes,
                            proxies,
                            destination -> udp == null
                                    ? Survey.of(handshakes, question, destination, samples)
                                    : QuicSurvey.of(udp, destination, samples))
                    .probe(endpoints, parallel);
            TlsEngine engine = (quic ? QuicHandshakes.ENGINE : handshakes.automaticEngine()).name();
            if (json) {
                JsonReport.print(out, started, question, engine, reports);
            } else {
                TextReport.print(out, question, engine, reports);
            }
            out.flush();
            return Verdict.exitCode(reports);
        }
    }

    private Set<Endpoint> endpoints() {
        check(
                services.isEmpty() == regions.isEmpty(),
                "--service and --region go together, as in --service kms --region us-east-1.");
        check(!fips || !services.isEmpty(), "--fips applies to --service and --region. Add them, or leave it out.");
        Set<Endpoint> endpoints = new LinkedHashSet<>();
        names.stream().filter(name -> !name.isBlank()).forEach(name -> endpoints.add(EndpointName.parse(name)));
        services.forEach(service -> regions.forEach(region -> endpoints.add(AwsEndpoints.of(service, region, fips))));
        files.stream().distinct().forEach(file -> endpoints.addAll(EndpointFile.read(file)));
        check(
                !endpoints.isEmpty(),
                "Name what to probe: a host or URL, --service kms --region us-east-1, or --file FILE.");
        EndpointFile.checkCount(endpoints);
        return endpoints;
    }

    private static char @Nullable [] caPassword() {
        String password = System.getenv("PQTLS_TRUSTED_CERTIFICATES_PASSWORD");
        return password == null ? null : password.toCharArray();
    }

    private CipherPreference preference() {
        try {
            return Values.preference(preference);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("--preference: " + e.getMessage(), e);
        }
    }

    private static ProxyRules proxies(@Nullable String url) {
        if (url == null) {
            return new ProxyRules(null, System::getProperty, System::getenv);
        }
        try {
            Map<String, String> variables = url.equalsIgnoreCase("none") ? Map.of() : Map.of("https_proxy", url);
            return new ProxyRules(null, name -> null, variables::get);
        } catch (IllegalArgumentException e) {
            // The value is not quoted, since it may hold a password.
            throw new IllegalArgumentException(
                    "--proxy is not an HTTP proxy's URL. Write http://host:port, with any user and password before the host, or none.",
                    e);
        }
    }
}
