package io.github.pqtls.internal.net;

import io.github.pqtls.internal.Endpoint;
import io.github.pqtls.internal.Limits;
import io.github.pqtls.internal.Text;
import io.github.pqtls.internal.config.Proxy;
import io.github.pqtls.internal.config.Trust;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;

/** Asks a proxy for a CONNECT tunnel, then leaves the pipeline. */
final class ProxyTunnel extends SimpleChannelInboundHandler<HttpObject> {
    private final HttpResponseDecoder decoder = new HttpResponseDecoder(8192, Limits.RESPONSE_HEADER_BYTES, 8192) {
        @Override
        protected boolean isContentAlwaysEmpty(HttpMessage message) {
            return true;
        }
    };
    private final Runnable onOpen;
    private final Consumer<Throwable> onFailure;
    private final Runnable cancelTimeout;
    private boolean granted;

    private ProxyTunnel(Channel channel, long timeout, Runnable onOpen, Consumer<Throwable> onFailure) {
        this.onOpen = onOpen;
        this.onFailure = onFailure;
        this.cancelTimeout = Channels.after(
                channel,
                timeout,
                () -> onFailure.accept(new IOException(
                        "the proxy did not answer CONNECT within the connectionTimeout of " + Text.duration(timeout))));
    }

    static void open(
            Channel channel,
            Endpoint target,
            Proxy proxy,
            Trust trust,
            long timeout,
            Runnable onOpen,
            Consumer<Throwable> onFailure) {
        if (proxy.endpoint().tls()) {
            try {
                channel.pipeline().addLast(tlsTo(proxy.endpoint(), trust));
            } catch (GeneralSecurityException e) {
                onFailure.accept(e);
                return;
            }
        }
        if (!target.tls()) {
            // Plain requests go to the proxy itself, with the whole URL as their target.
            onOpen.run();
            return;
        }
        ProxyTunnel tunnel = new ProxyTunnel(channel, timeout, onOpen, onFailure);
        channel.pipeline().addLast(tunnel.decoder, tunnel);
        String request = "CONNECT " + target.authority() + " HTTP/1.1\r\nHost: " + target.authority() + "\r\n"
                + (proxy.authorization() == null ? "" : "Proxy-Authorization: " + proxy.authorization() + "\r\n")
                + "\r\n";
        var unused = channel.writeAndFlush(ByteBufUtil.writeAscii(channel.alloc(), request));
    }

    private static SslHandler tlsTo(Endpoint proxy, Trust trust) throws GeneralSecurityException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, new TrustManager[] {new VerifyingTrustManager(trust)}, null);
        SSLEngine engine = context.createSSLEngine(proxy.serverName(), proxy.port());
        engine.setEnabledProtocols(new String[] {"TLSv1.3", "TLSv1.2"});
        VerifyingTrustManager.prepare(engine);
        return new SslHandler(engine);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (message.decoderResult().isFailure()) {
            fail("the proxy's answer to CONNECT is not HTTP; check its port and scheme");
        } else if (message instanceof HttpResponse response) {
            int status = response.status().code();
            granted = status / 100 == 2;
            if (status >= 300) {
                fail("the proxy answered CONNECT with status " + status
                        + (status == 407 ? "; check the proxy's username and password" : ""));
            }
        } else if (message instanceof LastHttpContent && granted) {
            cancelTimeout.run();
            context.pipeline().remove(this);
            context.pipeline().remove(decoder);
            onOpen.run();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail("the proxy closed the connection");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        cancelTimeout.run();
        onFailure.accept(cause);
    }

    private void fail(String problem) {
        cancelTimeout.run();
        onFailure.accept(new IOException(problem));
    }
}
