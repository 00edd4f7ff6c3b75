package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.text.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.UnrecoverableKeyException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads CA certificates as people keep them: DER, PKCS#7, a key store, or PEM blocks with any text between them. */
final class CertificateFile {
    private static final int MOST_BYTES = 16 * 1024 * 1024;

    private static final Pattern BEGIN = Pattern.compile("-----BEGIN ((?:X509 )?CERTIFICATE|PKCS7)-----");

    private CertificateFile() {}

    static List<X509Certificate> read(Path file, char @Nullable [] password) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MOST_BYTES + 1);
        } catch (NoSuchFileException e) {
            throw invalid(file, "does not exist", e);
        } catch (IOException e) {
            throw invalid(file, "cannot be read (" + Text.reason(e) + ")", e);
        }
        if (bytes.length > MOST_BYTES) {
            throw invalid(file, "is larger than the limit of 16 MiB", null);
        }
        List<X509Certificate> certificates = fromPem(file, bytes);
        try {
            certificates = certificates.isEmpty() ? parse(bytes) : certificates;
        } catch (CertificateException notDer) {
            // A trust store is the one form that is left.
        }
        return certificates.isEmpty() ? fromKeyStore(file, bytes, password) : certificates;
    }

    /** Like the JDK, it trusts a private key's own certificate too. Either type reads JKS as well. */
    private static List<X509Certificate> fromKeyStore(Path file, byte[] bytes, char @Nullable [] password) {
        String remedy =
                "Give its password with trustedCertificates(path, password), or in PQTLS_TRUSTED_CERTIFICATES_PASSWORD where settings come from the environment.";
        Exception first = null;
        for (String type : List.of("PKCS12", "JCEKS")) {
            List<X509Certificate> certificates = new ArrayList<>();
            try {
                KeyStore store = KeyStore.getInstance(type);
                store.load(new ByteArrayInputStream(bytes), password);
                for (String alias : Collections.list(store.aliases())) {
                    if (store.getCertificate(alias) instanceof X509Certificate certificate) {
                        certificates.add(certificate);
                    }
                }
            } catch (GeneralSecurityException | IOException | RuntimeException e) {
                if (e.getCause() instanceof UnrecoverableKeyException) {
                    throw new IllegalArgumentException(
                            "The trust store " + file + " does not open with that password. " + remedy, e);
                }
                first = first == null ? e : first;
                continue;
            }
            if (certificates.isEmpty()) {
                throw new IllegalArgumentException("The trust store " + file + " shows no trusted certificate. "
                        + (password == null ? remedy : "Add the CA with keytool -importcert."));
            }
            return certificates;
        }
        throw invalid(file, "holds no certificate, or is damaged", first);
    }

    private static List<X509Certificate> fromPem(Path file, byte[] bytes) {
        // PEM is ASCII, so dropping the zero bytes is enough to read UTF-16, which PowerShell writes.
        String text = new String(bytes, StandardCharsets.ISO_8859_1).replace("\0", "");
        List<X509Certificate> certificates = new ArrayList<>();
        Matcher begin = BEGIN.matcher(text);
        while (begin.find()) {
            int end = text.indexOf("-----", begin.end());
            try {
                if (!text.startsWith("-----END", end)) {
                    throw new CertificateException("no END line");
                }
                // A certificate that passed through JSON or a variable has \n where its lines ended.
                String base64 = text.substring(begin.end(), end).replaceAll("\\\\[rn]", "");
                certificates.addAll(parse(Base64.getMimeDecoder().decode(base64)));
            } catch (CertificateException | IllegalArgumentException e) {
                long line = text.substring(0, begin.end()).lines().count();
                throw invalid(file, "has a damaged certificate at line " + line + " (" + Text.reason(e) + ")", e);
            }
        }
        return certificates;
    }

    private static List<X509Certificate> parse(byte[] der) throws CertificateException {
        return CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(der)).stream()
                .map(X509Certificate.class::cast)
                .toList();
    }

    private static IllegalArgumentException invalid(Path file, String problem, @Nullable Throwable cause) {
        return new IllegalArgumentException(
                "The CA file " + file + " " + problem
                        + ". Give CA certificates as PEM or DER, or in a JKS or PKCS#12 trust store.",
                cause);
    }
}
