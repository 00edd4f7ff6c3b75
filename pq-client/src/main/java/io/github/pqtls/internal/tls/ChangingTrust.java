package io.github.pqtls.internal.tls;

import javax.net.ssl.X509TrustManager;

/** A trust manager of our own whose CAs can change, such as one that follows a Spring SSL bundle. */
public interface ChangingTrust extends X509TrustManager {
    /** Changes with the CAs. A session from before is not resumed, since that would skip the new check. */
    int version();

    /** A sentence, without its full stop, for a server whose CA it does not have. */
    String remedy();
}
