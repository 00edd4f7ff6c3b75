package io.github.pqtls.internal.tls;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.address.Endpoint;
import java.nio.ByteBuffer;
import java.security.AlgorithmConstraints;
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
    private final KeyManager[] keys;
    private final SSLContext shared;

    public JdkTls(Setup setup) throws GeneralSecurityException {
        this.setup = setup;
        this.keys = new KeyManager[] {new EngineKeyManager(setup.config().identity(), true, key -> key)};
        this.shared = newContext();
    }

    public static boolean hasMlKem() {
        Runtime.Version jdk = Runtime.version();
        return jdk.feature() >= 27 || (jdk.feature() == 25 && jdk.update() >= 5);
    }

    /** Throws unless a ClientHello for this hybrid group alone has room for its key. */
    public static void checkOffers(NamedGroup group) throws SSLException, GeneralSecurityException {
        CipherPreference only = CipherPreference.builder().groups(group).build();
        EngineConfig config = new EngineConfig(Set.of(only), new Trust(Trust.anchoredAt(List.of()), false), null, true);
        SSLEngine engine = new JdkTls(new Setup(only, only.groups(), config, List.of()))
                .newEngine(Target.of(new Endpoint(true, "localhost", 443)), 443);
        ByteBuffer hello = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
        if (engine.wrap(ByteBuffer.allocate(0), hello).bytesProduced() < ML_KEM_768_KEY_BYTES) {
            throw new SSLException("it leaves " + group + " out of its offer");
        }
    }

    /** The JVM's disabled algorithms, which the JDK shows only in this way. */
    static AlgorithmConstraints defaultConstraints() {
        try {
            return initialised(
                            SSLContext.getInstance("TLS", "SunJSSE"),
                            null,
                            new Trust(Trust.anchoredAt(List.of()), false))
                    .getDefaultSSLParameters()
                    .getAlgorithmConstraints();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("The JVM's disabled algorithms cannot be read without SunJSSE.", e);
        }
    }

    /** The JVM's default provider, with all its groups and suites: for an https proxy, and to ask about TLS 1.2. */
    public static TlsProvider ordinary(Trust trust, String... protocols) {
        return (target, ticketKey) -> {
            try {
                return client(initialised(SSLContext.getInstance("TLS"), null, trust), target, ticketKey, protocols);
            } catch (GeneralSecurityException e) {
                throw new SSLException("this JVM has no TLS", e);
            }
        };
    }

    @Override
    public SSLEngine newEngine(Target target, int ticketKey) throws SSLException {
        CipherPreference preference = setup.preference();
        try {
            // The JDK has no switch for resumption, but a context that serves once has nothing to resume.
            SSLEngine engine = client(
                    setup.config().resumption() ? shared : newContext(),
                    target,
                    ticketKey,
                    ClientHellos.protocols(preference));
            SSLParameters parameters = engine.getSSLParameters();
            parameters.setCipherSuites(Stream.of(parameters.getCipherSuites())
                    .filter(ClientHellos.suites(preference)::contains)
                    .toArray(String[]::new));
            parameters.setApplicationProtocols(setup.applicationProtocols().toArray(String[]::new));
            if (Runtime.version().feature() >= CHOOSES_GROUPS) {
                // This takes the place of jdk.tls.namedGroups.
                setNewer(parameters, "NamedGroups", ClientHellos.names(setup.offer()));
            }
            List<String> schemes = target.signatureSchemes();
            if (schemes != null) {
                setNewer(parameters, "SignatureSchemes", schemes.toArray(String[]::new));
            }
            engine.setSSLParameters(parameters);
            return engine;
        } catch (GeneralSecurityException e) {
            throw new SSLException(e);
        }
    }

    /** One of the lists that JDK 17's parameters lack, or null if it is not set. */
    public static @Nullable List<String> newer(SSLParameters parameters, String list) {
        if (Runtime.version().feature() < CHOOSES_GROUPS) {
            return null;
        }
        try {
            Object names = SSLParameters.class.getMethod("get" + list).invoke(parameters);
            return names == null ? null : List.of((String[]) names);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This JDK's SSLParameters have no " + list + ".", e);
        }
    }

    /** Sets one of the lists that JDK 17's parameters lack. */
    public static void setNewer(SSLParameters parameters, String list, String[] names) {
        try {
            SSLParameters.class.getMethod("set" + list, String[].class).invoke(parameters, (Object) names);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This JDK's SSLParameters have no " + list + ".", e);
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

    private static SSLEngine client(SSLContext context, Target target, int ticketKey, String[] protocols) {
        SSLEngine engine = context.createSSLEngine(target.host(), ticketKey);
        engine.setUseClientMode(true);
        engine.setSSLParameters(target.parameters());
        engine.setEnabledProtocols(protocols);
        return engine;
    }
}
