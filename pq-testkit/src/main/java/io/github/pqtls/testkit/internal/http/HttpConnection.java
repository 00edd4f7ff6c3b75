package io.github.pqtls.testkit.internal.http;

import static io.github.pqtls.testkit.internal.log.EndpointLog.LOG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.pqtls.testkit.TestHandler;
import io.github.pqtls.testkit.internal.aws.AwsServices;
import io.github.pqtls.testkit.internal.net.Connection;
import io.github.pqtls.testkit.internal.net.PreciseTimer;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import shaded.pqtls.io.netty.channel.ChannelHandler;
import shaded.pqtls.io.netty.channel.ChannelHandlerContext;
import shaded.pqtls.io.netty.channel.ChannelInboundHandlerAdapter;
import shaded.pqtls.io.netty.handler.codec.DecoderException;
import shaded.pqtls.io.netty.handler.codec.http.HttpContent;
import shaded.pqtls.io.netty.handler.codec.http.HttpDecoderConfig;
import shaded.pqtls.io.netty.handler.codec.http.HttpObject;
import shaded.pqtls.io.netty.handler.codec.http.HttpRequest;
import shaded.pqtls.io.netty.handler.codec.http.HttpRequestDecoder;
import shaded.pqtls.io.netty.handler.codec.http.HttpUtil;
import shaded.pqtls.io.netty.handler.codec.http.LastHttpContent;
import shaded.pqtls.io.netty.util.ReferenceCountUtil;

/** Serves a connection's requests one at a time, and closes it when it is idle or used up. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class HttpConnection extends ChannelInboundHandlerAdapter {
    private static final int MAX_BACKLOG = 16;

    final Connection connection;
    final AwsServices services;
    final Executor workers;
    private final HttpOptions options;
    private final PreciseTimer timer;
    private final Connection.Valve valve;
    /** What arrived ahead of its turn. */
    private final Queue<HttpObject> backlog = new ArrayDeque<>();

    private @Nullable Call call;
    private boolean receiving;
    private boolean answering;
    private boolean lastCall;
    private boolean closing;
    private boolean advancing;
    private long started;
    private long idleSince = System.nanoTime();
    private @Nullable Future<?> idleCheck;

    public HttpConnection(
            Connection connection, HttpOptions options, AwsServices services, PreciseTimer timer, Executor workers) {
        this.connection = connection;
        this.options = options;
        this.services = services;
        this.timer = timer;
        this.workers = workers;
        this.valve = connection.newValve();
    }

    public static ChannelHandler newDecoder() {
        return new HttpRequestDecoder(new HttpDecoderConfig()
                .setMaxInitialLineLength(64 * 1024)
                .setMaxHeaderSize(256 * 1024)
                .setMaxChunkSize(64 * 1024));
    }

    @Override
    public void channelActive(ChannelHandlerContext ctx) {
        if (options.idleNanos() > 0) {
            checkIdle();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        if (event == Connection.ESTABLISHED) {
            idleSince = System.nanoTime();
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (message instanceof HttpRequest) {
            connection.countRequest();
        }
        backlog.add((HttpObject) message);
        advance();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ctx) {
        advance();
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
        closing = true;
        advance();
        if (call != null) {
            call.disconnected();
        }
        if (idleCheck != null) {
            idleCheck.cancel(false);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable error) {
        // Resets and failed handshakes are what tests provoke.
        Throwable cause = error instanceof DecoderException && error.getCause() != null ? error.getCause() : error;
        LOG.log(cause instanceof IOException ? Level.DEBUG : Level.WARNING, "Closing a connection", error);
        close();
    }

    /** Runs a task on the event loop once the service time has passed. */
    void afterServiceTime(Runnable task) {
        if (options.serviceNanos() == 0) {
            task.run();
        } else {
            timer.after(options.serviceNanos(), connection, task);
        }
    }

    /** The current call has written all that it will. The rest of its request is still read, so that no RST follows. */
    void answered(boolean thenClose) {
        answering = false;
        lastCall |= thenClose;
        finishIfDone();
        advance();
    }

    void close() {
        closing = true;
        connection.channel().close();
    }

    private void advance() {
        if (advancing) {
            return;
        }
        advancing = true;
        try {
            // A client that does not read its answers gets no more of them.
            while (!backlog.isEmpty()
                    && (closing
                            || receiving
                            || (!answering && connection.channel().isWritable()))) {
                HttpObject message = backlog.remove();
                try {
                    if (!closing) {
                        dispatch(message);
                    }
                } finally {
                    ReferenceCountUtil.release(message);
                }
            }
            valve.shutIf(backlog.size() > MAX_BACKLOG);
        } finally {
            advancing = false;
        }
    }

    private void dispatch(HttpObject message) {
        if (message.decoderResult().isFailure()) {
            if (message instanceof HttpRequest request) {
                byte[] reason =
                        ("Malformed request: " + message.decoderResult().cause().getMessage()).getBytes(UTF_8);
                connection.send(Responses.whole(request, 400, Responses.PLAIN_TEXT, reason, true));
            }
            close();
        } else if (message instanceof HttpRequest request) {
            receiving = true;
            answering = true;
            lastCall = ++started == options.maxRequests() || !HttpUtil.isKeepAlive(request);
            TestHandler handler = options.handler();
            call = handler == null
                    ? AwsCall.start(this, request, lastCall)
                    : HandlerCall.start(this, request, lastCall, handler);
        } else {
            receiving = !(message instanceof LastHttpContent);
            requireNonNull(call).content(((HttpContent) message).content(), !receiving);
            finishIfDone();
        }
    }

    private void finishIfDone() {
        if (call != null && !receiving && !answering) {
            call = null;
            idleSince = System.nanoTime();
            if (lastCall) {
                close();
            }
        }
    }

    private void checkIdle() {
        long left = options.idleNanos() - (call != null ? 0 : System.nanoTime() - idleSince);
        if (left <= 0) {
            close();
        } else {
            idleCheck = connection.channel().eventLoop().schedule(this::checkIdle, left, TimeUnit.NANOSECONDS);
        }
    }
}
