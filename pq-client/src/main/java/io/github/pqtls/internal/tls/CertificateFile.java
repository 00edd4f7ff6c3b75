package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.Limits;
import io.github.pqtls.internal.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads CA certificates as people keep them: DER, PKCS#7, or PEM blocks with any text between them. */
final class CertificateFile {
    private static final Pattern BEGIN = Pattern.compile("-----BEGIN ((?:X509 )?CERTIFICATE|PKCS7)-----");

    private CertificateFile() {}

    static List<X509Certificate> read(Path file) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(Limits.CERTIFICATE_FILE_BYTES + 1);
        } catch (NoSuchFileException e) {
            throw invalid(file, "does not exist", e);
        } catch (IOException e) {
            throw invalid(file, "cannot be read (" + Text.reason(e) + ")", e);
        }
        if (bytes.length > Limits.CERTIFICATE_FILE_BYTES) {
            throw invalid(file, "is larger than the limit of 16 MiB", null);
        }
        List<X509Certificate> certificates = fromPem(file, bytes);
        try {
            if (certificates.isEmpty()) {
                certificates = parse(bytes);
            }
        } catch (CertificateException e) {
            throw invalid(file, "holds no certificate", e);
        }
        if (certificates.isEmpty()) {
            throw invalid(file, "holds no certificate", null);
        }
        return certificates;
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
                "The CA file " + file + " " + problem + ". Give CA certificates as PEM or DER; for a key store, use "
                        + "the javax.net.ssl.trustStore property.",
                cause);
    }
}
