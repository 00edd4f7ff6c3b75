package io.github.pqtls.agent.internal.upgrade;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.tls.Handle;
import io.github.pqtls.internal.tls.Progress;
import io.github.pqtls.internal.tls.Session;
import io.github.pqtls.internal.tls.Target;
import java.io.IOException;
import java.security.Principal;
import java.security.cert.X509Certificate;
import java.util.Hashtable;
import java.util.List;
import java.util.Objects;
import java.util.Vector;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.tls.AbstractTlsClient;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.ExtensionType;
import org.bouncycastle.tls.ProtocolName;
import org.bouncycastle.tls.ProtocolVersion;
import org.bouncycastle.tls.ServerName;
import org.bouncycastle.tls.TlsAuthentication;
import org.bouncycastle.tls.TlsDHGroupVerifier;
import org.bouncycastle.tls.TlsExtensionsUtils;
import org.bouncycastle.tls.TlsFatalAlert;
import org.jspecify.annotations.Nullable;

/** Answers BouncyCastle's questions about one connection as the JDK would, except that the hybrids come first. */
@SuppressWarnings({"JdkObsolete", "rawtypes"}) // BouncyCastle's API has these collections.
final class Client extends AbstractTlsClient {
    private final UpgradedContext owner;
    private final Handle held;
    private final SSLParameters parameters;
    private final JdkHello hello;
    private final List<Integer> hybrids;
    private final Target target;

    /** That of the handshake that is under way, once the server has chosen. */
    volatile @Nullable Session young;

    /** The CAs from which the server takes a client's certificate. Null if it has named none in TLS 1.3. */
    volatile Principal @Nullable [] issuers;

    /** That of the last handshake that has ended. */
    volatile @Nullable Session session;

    private Client(
            UpgradedContext owner,
            Handle held,
            SSLParameters parameters,
            JdkHello hello,
            List<Integer> hybrids,
            Target target) {
        super(new Crypto(JdkInternals.random(owner.spi)));
        this.owner = owner;
        this.held = held;
        this.parameters = parameters;
        this.hello = hello;
        this.hybrids = hybrids;
        this.target = target;
    }

    /** Null if the client's options leave no room for any of the groups. */
    static @Nullable Client of(UpgradedContext owner, Handle held, SSLEngine options, List<NamedGroup> groups) {
        SSLParameters parameters = options.getSSLParameters();
        List<Integer> hybrids = groups.stream()
                .filter(group -> group != NamedGroup.X25519_KYBER768_DRAFT00)
                .filter(new Groups(parameters)::permitsHybrid)
                .map(NamedGroup::codePoint)
                .toList();
        JdkHello hello = hybrids.isEmpty() ? null : JdkHello.of(parameters);
        if (hello == null || IntStream.of(hello.groups).anyMatch(hybrids::contains)) {
            return null;
        }
        List<SNIServerName> names = hello.has(ExtensionType.server_name) ? parameters.getServerNames() : null;
        Target target = new Target(
                options.getPeerHost(),
                options.getPeerPort(),
                Objects.requireNonNullElse(names, List.of()),
                false,
                null,
                null);
        return new Client(owner, held, parameters, hello, hybrids, target);
    }

    @Override
    public ProtocolVersion[] getProtocolVersions() {
        // A renegotiation cannot change the version.
        return session == null ? hello.versions : context.getServerVersion().only();
    }

    @Override
    protected int[] getSupportedCipherSuites() {
        return hello.suites;
    }

    @Override
    public Hashtable getClientExtensions() throws IOException {
        Hashtable<Integer, byte[]> extensions = hello.copiedExtensions();
        Vector<Integer> groups = new Vector<>(session == null ? hybrids : List.of());
        classical().forEach(groups::add);
        TlsExtensionsUtils.addSupportedGroupsExtension(extensions, groups);
        if (!target.serverNames().isEmpty()) {
            TlsExtensionsUtils.addServerNameExtensionClient(
                    extensions,
                    vector(target.serverNames().stream()
                            .map(name -> new ServerName((short) name.getType(), name.getEncoded()))));
        }
        if (parameters.getApplicationProtocols().length > 0) {
            TlsExtensionsUtils.addALPNExtensionClient(
                    extensions,
                    vector(Stream.of(parameters.getApplicationProtocols())
                            .map(name -> ProtocolName.asRawBytes(name.getBytes(ISO_8859_1)))));
        }
        X509Certificate[] cas = Boolean.getBoolean("jdk.tls.client.enableCAExtension")
                ? JdkInternals.trust(owner.spi).getAcceptedIssuers()
                : null;
        if (cas != null && cas.length > 0) {
            TlsExtensionsUtils.addCertificateAuthoritiesExtension(
                    extensions,
                    vector(Stream.of(cas)
                            .map(ca -> X500Name.getInstance(
                                    ca.getSubjectX500Principal().getEncoded()))));
        }
        return extensions;
    }

    /** The JDK's first choice comes along, which spares a classical server a round trip. */
    @Override
    public Vector getEarlyKeyShareGroups() {
        return vector(
                Stream.concat(hybrids.stream().limit(1), classical().limit(1).boxed()));
    }

    @Override
    public void notifySelectedCipherSuite(int suite) {
        String version = switch (context.getServerVersion().getMinorVersion()) {
            case 0 -> "SSLv3";
            case 1 -> "TLSv1";
            default -> "TLSv1." + (context.getServerVersion().getMinorVersion() - 1);
        };
        young = new Session(target, owner.jdk::getClientSessionContext, version, JdkInternals.suiteName(suite), null);
    }

    @Override
    public void processServerExtensions(@Nullable Hashtable extensions) throws IOException {
        super.processServerExtensions(extensions);
        ProtocolName chosen = TlsExtensionsUtils.getALPNExtensionServer(extensions);
        String name = chosen == null ? "" : new String(chosen.getBytes(), ISO_8859_1);
        if (chosen != null && !List.of(parameters.getApplicationProtocols()).contains(name)) {
            throw new TlsFatalAlert(
                    AlertDescription.illegal_parameter,
                    "The server chose an application protocol that was not offered");
        }
        Objects.requireNonNull(young).progress = new Progress(hello.certificateSignatures, List.of(), List.of(), name);
    }

    @Override
    public TlsAuthentication getAuthentication() {
        return new Managers(owner.spi, held, hello, (Crypto) getCrypto(), Objects.requireNonNull(young), () -> issuers);
    }

    @Override
    public void notifyHandshakeComplete() {
        session = young;
        young = null;
    }

    @Override
    public TlsDHGroupVerifier getDHGroupVerifier() {
        return new Groups(parameters)::permits;
    }

    @Override
    public void notifySecureRenegotiation(boolean secure) throws IOException {
        super.notifySecureRenegotiation(secure || isOn("sun.security.ssl.allowLegacyHelloMessages"));
    }

    @Override
    public boolean shouldUseExtendedMasterSecret() {
        return hello.has(ExtensionType.extended_master_secret);
    }

    @Override
    public boolean requiresExtendedMasterSecret() {
        return shouldUseExtendedMasterSecret() && !isOn("jdk.tls.allowLegacyMasterSecret");
    }

    @Override
    public boolean shouldUseCompatibilityMode() {
        return hello.compatibilityMode;
    }

    /** That is for the trust manager. */
    @Override
    public boolean shouldCheckSigAlgOfPeerCerts() {
        return false;
    }

    @Override
    public int getMaxCertificateChainLength() {
        return Integer.getInteger(
                "jdk.tls.client.maxInboundCertificateChainLength",
                Integer.getInteger("jdk.tls.maxCertificateChainLength", super.getMaxCertificateChainLength()));
    }

    @Override
    public int getMaxHandshakeMessageSize() {
        return Integer.getInteger("jdk.tls.maxHandshakeMessageSize", super.getMaxHandshakeMessageSize());
    }

    private IntStream classical() {
        return IntStream.of(hello.groups).filter(new Groups(parameters)::permitsKeysOf);
    }

    private static boolean isOn(String property) {
        return Boolean.parseBoolean(System.getProperty(property, "true"));
    }

    private static Vector<?> vector(Stream<?> items) {
        return new Vector<>(items.toList());
    }
}
