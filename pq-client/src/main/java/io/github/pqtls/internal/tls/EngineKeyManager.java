package io.github.pqtls.internal.tls;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * The key manager that a library gets. However the library asks, the application's is asked as the JDK would ask it:
 * once, for all the kinds of key that the server takes. The library then gets that one key.
 */
final class EngineKeyManager extends X509ExtendedKeyManager {
    private static final String ALIAS = "chosen";

    private final @Nullable ClientIdentity identity;
    private final boolean asksAsTheJdk;
    private final UnaryOperator<ClientIdentity.Key> forTheLibrary;

    /** With no identity it only notes that the server asked. The operator gives a key the form that the library needs. */
    EngineKeyManager(
            @Nullable ClientIdentity identity, boolean asksAsTheJdk, UnaryOperator<ClientIdentity.Key> forTheLibrary) {
        this.identity = identity;
        this.asksAsTheJdk = asksAsTheJdk;
        this.forTheLibrary = forTheLibrary;
    }

    @Override
    public @Nullable String chooseEngineClientAlias(String[] types, Principal[] issuers, SSLEngine library) {
        Consultation call = Objects.requireNonNull(Consultation.current());
        call.certificateWanted = true;
        // BouncyCastle asks for one kind after another, and only it has ML-DSA.
        boolean mlDsa = !asksAsTheJdk && types.length == 1 && types[0].startsWith("ML-DSA");
        if (identity != null && (asksAsTheJdk || (mlDsa ? call.key == null : call.asked == null))) {
            call.asked = mlDsa ? call.asked : identity;
            Session session = call.sessionOn(library);
            String[] wanted = asksAsTheJdk ? types : session.progress.keyTypes();
            ClientIdentity.Key key;
            try {
                key = call.ask(
                                "key manager",
                                () -> Optional.ofNullable(
                                        mlDsa
                                                ? identity.chooseMlDsa(types[0], issuers)
                                                : identity.choose(wanted, issuers, call.handle)))
                        .orElse(null);
            } catch (Rejection e) {
                throw new IllegalStateException(e);
            }
            if (key != null || asksAsTheJdk) {
                call.key = key;
            }
        }
        return call.key == null ? null : ALIAS;
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return chosen().chain().toArray(X509Certificate[]::new);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return chosen().privateKey();
    }

    ClientIdentity.Key chosen() {
        return forTheLibrary.apply(Objects.requireNonNull(Objects.requireNonNull(Consultation.current()).key));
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
