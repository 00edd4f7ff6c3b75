package io.github.pqtls.internal.connect;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.config.Proxy;
import io.github.pqtls.internal.http.ResponseParser;
import io.github.pqtls.internal.net.Link;
import io.github.pqtls.internal.net.Tcp;
import io.github.pqtls.internal.net.TlsLink;
import io.github.pqtls.internal.tls.JdkTls;
import io.github.pqtls.internal.tls.Target;
import io.github.pqtls.internal.tls.Trust;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import javax.net.ssl.SSLEngine;
import software.amazon.awssdk.http.SdkHttpResponse;

/** Asks a proxy for a CONNECT tunnel. */
final class ProxyTunnel implements ResponseParser.Events {
    private int status;

    private ProxyTunnel() {}

    /** Blocks until the link leads to the target. */
    static Link open(Tcp socket, Endpoint target, Proxy proxy, Trust trust) throws IOException {
        Link link = proxy.endpoint().tls() ? secure(socket, proxy.endpoint(), trust) : socket;
        // Plain requests go to the proxy itself, with the whole URL as their target.
        if (target.tls()) {
            String request = "CONNECT " + target.authority() + " HTTP/1.1\r\nHost: " + target.authority() + "\r\n"
                    + (proxy.authorization() == null ? "" : "Proxy-Authorization: " + proxy.authorization() + "\r\n")
                    + "\r\n";
            link.write(StandardCharsets.US_ASCII.encode(request));
            socket.flush(true);
            ResponseParser parser = new ResponseParser();
            try {
                new ProxyTunnel().awaitAnswer(link, parser);
            } finally {
                parser.close();
            }
        }
        return link;
    }

    private static Link secure(Tcp socket, Endpoint proxy, Trust trust) throws IOException {
        SSLEngine engine = JdkTls.ordinary(trust, "TLSv1.3", "TLSv1.2").newEngine(Target.of(proxy), proxy.port());
        TlsLink tls = new TlsLink(socket, engine, () -> {});
        while (!tls.advanceHandshake()) {
            tls.awaitHandshakeBytes();
        }
        return tls;
    }

    private void awaitAnswer(Link link, ResponseParser parser) throws IOException {
        parser.expect(this);
        while (!parser.ended()) {
            ByteBuffer bytes = link.read(true);
            if (bytes == null) {
                throw new IOException("the proxy closed the connection");
            }
            try {
                parser.feed(bytes);
            } catch (IOException e) {
                throw new IOException("the proxy's answer to CONNECT is not HTTP; check its port and scheme");
            }
        }
        if (status >= 300) {
            throw new IOException("the proxy answered CONNECT with status " + status
                    + (status == 407 ? "; check the proxy's username and password" : ""));
        }
        if (parser.hasLeftovers()) {
            throw new IOException("bytes came through the tunnel before the ClientHello, so the server is not TLS");
        }
    }

    @Override
    public boolean hasNoBody(int code) {
        return true;
    }

    @Override
    public void onContinue() {}

    @Override
    public void onHeaders(SdkHttpResponse response) {
        status = response.statusCode();
    }

    @Override
    public void onBody(byte[] bytes) {}
}
