package io.github.pqtls.internal.tls;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECKey;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Lets an engine use any key manager. Some are written for sockets only. And BouncyCastle asks for key types such as
 * "EC/secp256r1", for which the JDK's find nothing.
 */
final class EngineKeyManager extends X509ExtendedKeyManager {
    private final X509KeyManager keys;
    private final boolean servesEngines;

    EngineKeyManager(X509KeyManager keys) {
        this.keys = keys;
        this.servesEngines = Stream.of(keys.getClass().getMethods())
                .anyMatch(method -> method.getName().equals("chooseEngineClientAlias")
                        && method.getDeclaringClass() != X509ExtendedKeyManager.class);
    }

    @Override
    public @Nullable String chooseEngineClientAlias(String[] types, Principal[] issuers, SSLEngine engine) {
        for (String type : types) {
            String[] bare = {type.replaceFirst("/.*", "")};
            String alias = servesEngines && keys instanceof X509ExtendedKeyManager extended
                    ? extended.chooseEngineClientAlias(bare, issuers, engine)
                    : keys.chooseClientAlias(bare, issuers, null);
            if (alias != null && (!type.contains("/") || type.endsWith("/" + curveOf(alias)))) {
                return alias;
            }
        }
        return null;
    }

    private String curveOf(String alias) {
        return keys.getCertificateChain(alias)[0].getPublicKey() instanceof ECKey key
                ? "secp" + key.getParams().getCurve().getField().getFieldSize() + "r1"
                : "";
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return keys.getCertificateChain(alias);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return keys.getPrivateKey(alias);
    }

    // A client's SSLEngine calls none of the rest.

    @Override
    public String @Nullable [] getClientAliases(String type, Principal[] issuers) {
        return null;
    }

    @Override
    public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
        return null;
    }

    @Override
    public String @Nullable [] getServerAliases(String type, Principal[] issuers) {
        return null;
    }

    @Override
    public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
        return null;
    }
}
