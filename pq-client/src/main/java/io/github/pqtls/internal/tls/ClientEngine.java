package io.github.pqtls.internal.tls;

import javax.net.ssl.SSLEngine;

/** The options of an SSLEngine that a client of ours has no use for. */
abstract class ClientEngine extends SSLEngine {
    ClientEngine(String host, int port) {
        super(host, port);
    }

    @Override
    public void setUseClientMode(boolean client) {
        require(client);
    }

    @Override
    public boolean getUseClientMode() {
        return true;
    }

    @Override
    public void setNeedClientAuth(boolean need) {
        require(!need);
    }

    @Override
    public boolean getNeedClientAuth() {
        return false;
    }

    @Override
    public void setWantClientAuth(boolean want) {
        require(!want);
    }

    @Override
    public boolean getWantClientAuth() {
        return false;
    }

    @Override
    public void setEnableSessionCreation(boolean enabled) {
        require(enabled);
    }

    @Override
    public boolean getEnableSessionCreation() {
        return true;
    }

    private static void require(boolean unchanged) {
        if (!unchanged) {
            throw new UnsupportedOperationException("This engine is a client, and makes new sessions.");
        }
    }
}
