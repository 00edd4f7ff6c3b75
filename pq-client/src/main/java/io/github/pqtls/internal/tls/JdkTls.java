package io.github.pqtls.internal.tls;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** The JDK's own TLS. It falls back in silence and does not tell the group, so the gate does both for it. */
public final class JdkTls implements TlsProvider {
    /** The version from which a client can choose its groups. */
    public static final int CHOOSES_GROUPS = 20;

    private static final int ML_KEM_768_KEY_BYTES = 1184;

    private final Setup setup;
    private final KeyManager @Nullable [] keys;
    private final SSLContext shared;

    public JdkTls(Setup setup) throws GeneralSecurityException {
        ClientIdentity identity = setup.config().identity();
        this.setup = setup;
        this.keys = identity == null ? null : new KeyManager[] {new EngineKeyManager(identity.manager(), null)};
        this.shared = newContext();
    }

    /** Throws unless a ClientHello for this hybrid group alone has room for its key. */
    public static void checkOffers(NamedGroup group) throws SSLException, GeneralSecurityException {
        CipherPreference only = CipherPreference.builder().groups(group).build();
        EngineConfig config = new EngineConfig(Set.of(only), new Trust(Trust.anchoredAt(List.of()), false), null, true);
        SSLEngine engine = new JdkTls(new Setup(only, only.groups(), config, List.of())).newEngine("localhost", 443);
        ByteBuffer hello = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
        if (engine.wrap(ByteBuffer.allocate(0), hello).bytesProduced() < ML_KEM_768_KEY_BYTES) {
            throw new SSLException("it leaves " + group + " out of its offer");
        }
    }

    /** The JVM's default provider, with all its groups and suites: for an https proxy, and to ask about TLS 1.2. */
    public static TlsProvider ordinary(Trust trust, String... protocols) {
        return (host, port) -> {
            try {
                return client(initialised(SSLContext.getInstance("TLS"), null, trust), host, port, protocols);
            } catch (GeneralSecurityException e) {
                throw new SSLException("this JVM has no TLS", e);
            }
        };
    }

    @Override
    public SSLEngine newEngine(String host, int port) throws SSLException {
        CipherPreference preference = setup.preference();
        try {
            // The JDK has no switch for resumption, but a context that serves once has nothing to resume.
            SSLEngine engine = client(
                    setup.config().resumption() ? shared : newContext(),
                    host,
                    port,
                    ClientHellos.protocols(preference));
            SSLParameters parameters = engine.getSSLParameters();
            parameters.setCipherSuites(Stream.of(parameters.getCipherSuites())
                    .filter(ClientHellos.suites(preference)::contains)
                    .toArray(String[]::new));
            parameters.setApplicationProtocols(setup.applicationProtocols().toArray(String[]::new));
            if (Runtime.version().feature() >= CHOOSES_GROUPS) {
                // This takes the place of jdk.tls.namedGroups.
                SSLParameters.class.getMethod("setNamedGroups", String[].class).invoke(parameters, (Object)
                        ClientHellos.names(setup.offer()));
            }
            engine.setSSLParameters(parameters);
            return engine;
        } catch (GeneralSecurityException | ReflectiveOperationException e) {
            throw new SSLException(e);
        }
    }

    /** By name, since the JVM's first provider may be another library's. */
    private SSLContext newContext() throws GeneralSecurityException {
        return initialised(
                SSLContext.getInstance("TLS", "SunJSSE"), keys, setup.config().trust());
    }

    private static SSLContext initialised(SSLContext context, KeyManager @Nullable [] keys, Trust trust)
            throws GeneralSecurityException {
        context.init(keys, new TrustManager[] {new VerifyingTrustManager(trust)}, null);
        return context;
    }

    private static SSLEngine client(SSLContext context, String host, int port, String[] protocols) {
        SSLEngine engine = context.createSSLEngine(host, port);
        VerifyingTrustManager.prepare(engine);
        ClientHellos.nameServer(engine, host);
        engine.setEnabledProtocols(protocols);
        return engine;
    }
}
