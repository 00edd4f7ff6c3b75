package io.github.pqtls.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.internal.pki.Pem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Vector;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.X509TrustManager;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.Certificate;
import org.bouncycastle.tls.CertificateEntry;
import org.bouncycastle.tls.CertificateRequest;
import org.bouncycastle.tls.DefaultTlsClient;
import org.bouncycastle.tls.NameType;
import org.bouncycastle.tls.ProtocolVersion;
import org.bouncycastle.tls.ServerName;
import org.bouncycastle.tls.SignatureAndHashAlgorithm;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.TlsAuthentication;
import org.bouncycastle.tls.TlsCredentials;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.TlsServerCertificate;
import org.bouncycastle.tls.crypto.TlsCryptoParameters;
import org.bouncycastle.tls.crypto.impl.bc.BcDefaultTlsCredentialedSigner;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsCrypto;

/** A BouncyCastle TLS 1.3 client that offers the given groups, with a key share for the first. */
@SuppressWarnings("JdkObsolete")
final class BcClient extends DefaultTlsClient {
    private final TestCa ca;
    private final List<Integer> groups;
    private TestCertificate mlDsaIdentity;

    BcClient(TestCa ca, Integer... groups) {
        super(new BcTlsCrypto());
        this.ca = ca;
        this.groups = List.of(groups);
    }

    BcClient presenting(TestCertificate mlDsa) {
        mlDsaIdentity = mlDsa;
        return this;
    }

    int negotiatedGroup() {
        return context.getSecurityParametersConnection().getNegotiatedGroup();
    }

    @Override
    protected ProtocolVersion[] getSupportedVersions() {
        return ProtocolVersion.TLSv13.only();
    }

    @Override
    @SuppressWarnings("rawtypes")
    protected Vector<Integer> getSupportedGroups(Vector roles) {
        return new Vector<>(groups);
    }

    @Override
    public Vector<Integer> getEarlyKeyShareGroups() {
        return new Vector<>(groups.subList(0, 1));
    }

    @Override
    protected Vector<ServerName> getSNIServerNames() {
        return new Vector<>(List.of(new ServerName(NameType.host_name, "localhost".getBytes(US_ASCII))));
    }

    @Override
    protected Vector<SignatureAndHashAlgorithm> getSupportedSignatureAlgorithms() {
        return Stream.of(
                        SignatureScheme.mldsa65,
                        SignatureScheme.ecdsa_secp256r1_sha256,
                        SignatureScheme.rsa_pss_rsae_sha256,
                        SignatureScheme.rsa_pkcs1_sha256)
                .map(SignatureScheme::getSignatureAndHashAlgorithm)
                .collect(Collectors.toCollection(Vector::new));
    }

    @Override
    public TlsAuthentication getAuthentication() {
        return new TlsAuthentication() {
            @Override
            public void notifyServerCertificate(TlsServerCertificate presented) throws IOException {
                try {
                    byte[] der = presented.getCertificate().getCertificateAt(0).getEncoded();
                    X509Certificate leaf = (X509Certificate)
                            CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
                    ((X509TrustManager) ca.trustManagers()[0])
                            .checkServerTrusted(new X509Certificate[] {leaf}, "UNKNOWN");
                    assertThat(leaf.getSubjectAlternativeNames()).contains(List.of(2, "localhost"));
                } catch (CertificateException e) {
                    throw new TlsFatalAlert(AlertDescription.bad_certificate, e);
                }
            }

            @Override
            public TlsCredentials getClientCredentials(CertificateRequest request) throws IOException {
                if (mlDsaIdentity == null) {
                    return null;
                }
                CertificateEntry leaf =
                        new CertificateEntry(getCrypto().createCertificate(Pem.der(mlDsaIdentity.certificate())), null);
                return new BcDefaultTlsCredentialedSigner(
                        new TlsCryptoParameters(context),
                        (BcTlsCrypto) getCrypto(),
                        PrivateKeyFactory.createKey(mlDsaIdentity.privateKey().getEncoded()),
                        new Certificate(request.getCertificateRequestContext(), new CertificateEntry[] {leaf}),
                        SignatureScheme.getSignatureAndHashAlgorithm(SignatureScheme.mldsa65));
            }
        };
    }
}
