package io.github.pqtls.interop;

import javax.net.ssl.SSLEngine;
import org.eclipse.jetty.alpn.java.client.JDK9ClientALPNProcessor;

/** The class that the manual gives for Jetty, whose own takes only the JDK's engines. */
public class JettyAlpn extends JDK9ClientALPNProcessor {
    @Override
    public boolean appliesTo(SSLEngine engine) {
        return engine.getClass().getName().startsWith("io.github.pqtls.");
    }
}
