package io.github.pqtls.internal.tls;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import java.security.GeneralSecurityException;
import java.security.Provider;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.jsse.BCSSLEngine;
import org.bouncycastle.jsse.BCSSLParameters;
import org.bouncycastle.jsse.provider.BouncyCastleJsseProvider;

/** BouncyCastle's JSSE, in pure Java. Its providers are passed by hand and never registered with the JVM. */
public final class BouncyCastle implements TlsProvider {
    private static final Provider JSSE = new BouncyCastleJsseProvider(new BouncyCastleProvider());

    private final SSLContext context = SSLContext.getInstance("TLS", JSSE);
    private final CipherPreference preference;
    private final String[] applicationProtocols;

    BouncyCastle(CipherPreference preference, EngineConfig config, List<String> applicationProtocols)
            throws GeneralSecurityException {
        this.preference = preference;
        this.applicationProtocols = applicationProtocols.toArray(String[]::new);
        ClientIdentity identity = config.identity();
        context.init(
                identity == null ? null : new KeyManager[] {new EngineKeyManager(identity.manager())},
                new TrustManager[] {new VerifyingTrustManager(config.trust())},
                new SecureRandom());
    }

    /** Throws if the library is missing, or too old to choose its key shares. */
    public static void checkLoads() {
        new BCSSLParameters().setEarlyKeyShares(null);
    }

    @Override
    public SSLEngine newEngine(String host, int port) {
        SSLEngine engine = context.createSSLEngine(host, port);
        VerifyingTrustManager.prepare(engine);
        ClientHellos.nameServer(engine, host);
        List<NamedGroup> offer = Capabilities.offer(TlsEngine.BOUNCY_CASTLE, preference);
        BCSSLParameters parameters = ((BCSSLEngine) engine).getParameters();
        parameters.setProtocols(ClientHellos.protocols(preference));
        parameters.setCipherSuites(Arrays.stream(parameters.getCipherSuites())
                .filter(suite ->
                        !suite.contains("_WITH_") || (suite.startsWith("TLS_ECDHE_") && !suite.contains("CBC")))
                .toArray(String[]::new));
        parameters.setApplicationProtocols(applicationProtocols);
        parameters.setNamedGroups(names(offer.stream()));
        // A share for the best group, and one for the best classical group, spare most servers a HelloRetryRequest.
        parameters.setEarlyKeyShares(names(Stream.concat(
                        offer.stream().limit(1),
                        offer.stream().filter(group -> !group.postQuantum()).limit(1))
                .distinct()));
        ((BCSSLEngine) engine).setParameters(parameters);
        return engine;
    }

    private static String[] names(Stream<NamedGroup> groups) {
        return groups.map(NamedGroup::ianaName).toArray(String[]::new);
    }
}
