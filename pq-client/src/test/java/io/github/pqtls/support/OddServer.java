package io.github.pqtls.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** The JDK's classical TLS, with certificates that the testkit would not issue. Every name in them is a DNS name. */
public final class OddServer implements AutoCloseable {
    /** The SNI of each request's connection. */
    public final List<List<SNIServerName>> requests = new CopyOnWriteArrayList<>();

    public final Path caFile;
    private final ServerSocket listener;

    public OddServer(Path folder, int intermediates, List<String> names) throws Exception {
        this(folder, intermediates, names, null);
    }

    /** The leaf has this key, or else one on P-256. */
    public OddServer(Path folder, int intermediates, List<String> names, KeyPair leaf) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        List<X509Certificate> chain = new ArrayList<>();
        KeyPair issuer = generator.generateKeyPair();
        caFile = Files.write(
                Files.createTempFile(folder, "ca", ".der"),
                issue(0, issuer, issuer, List.of()).getEncoded());
        for (int level = 1; level <= intermediates + 1; level++) {
            KeyPair subject = leaf != null && level > intermediates ? leaf : generator.generateKeyPair();
            chain.add(0, issue(level, subject, issuer, level > intermediates ? names : List.of()));
            issuer = subject;
        }
        SSLContext context = SSLContext.getInstance("TLSv1.3");
        context.init(Keys.ofTheJdk(issuer.getPrivate(), chain), null, null);
        // Too long for a ticket, which could not hold a large certificate.
        context.getServerSessionContext().setSessionTimeout(Integer.MAX_VALUE);
        listener = context.getServerSocketFactory().createServerSocket(0, 50, InetAddress.getLoopbackAddress());
        var unused = Driver.onThread(() -> {
            while (true) {
                SSLSocket client = (SSLSocket) listener.accept();
                var unusedToo = Driver.onThread(() -> serve(client));
            }
        });
    }

    public Driver client(TlsEngine engine, String host) {
        return new Driver(
                Flavor.CRT_SYNC,
                URI.create("https://" + host + ":" + listener.getLocalPort()),
                o -> o.engine(engine)
                        .trustedCertificates(caFile)
                        .cipherPreference(CipherPreference.preferPostQuantum()));
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private long serve(SSLSocket client) throws IOException {
        try (client) {
            if (client.getInputStream().read() >= 0) {
                requests.add(((ExtendedSSLSession) client.getSession()).getRequestedServerNames());
                client.getOutputStream()
                        .write("HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
            }
            return client.getInputStream().transferTo(OutputStream.nullOutputStream());
        }
    }

    private static X509Certificate issue(int level, KeyPair subject, KeyPair issuer, List<String> names)
            throws Exception {
        Instant now = Instant.now();
        var draft = new JcaX509v3CertificateBuilder(
                new X500Name("CN=level " + Math.max(0, level - 1)),
                BigInteger.valueOf(level + 1L),
                Date.from(now.minusSeconds(3600)),
                Date.from(now.plusSeconds(3600)),
                new X500Name("CN=level " + level),
                subject.getPublic());
        if (names.isEmpty()) {
            draft.addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
        } else {
            draft.addExtension(
                    Extension.subjectAlternativeName,
                    false,
                    new GeneralNames(names.stream()
                            .map(name -> new GeneralName(GeneralName.dNSName, name))
                            .toArray(GeneralName[]::new)));
        }
        return new JcaX509CertificateConverter()
                .getCertificate(draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(issuer.getPrivate())));
    }
}
