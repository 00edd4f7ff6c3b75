package io.github.pqtls.testkit.internal;

import io.github.pqtls.testkit.internal.aws.AwsServices;
import io.github.pqtls.testkit.internal.http.HttpConnection;
import io.github.pqtls.testkit.internal.http.HttpOptions;
import io.github.pqtls.testkit.internal.net.ByteCounter;
import io.github.pqtls.testkit.internal.net.Connection;
import io.github.pqtls.testkit.internal.net.Ledger;
import io.github.pqtls.testkit.internal.net.Middlebox;
import io.github.pqtls.testkit.internal.net.PathOptions;
import io.github.pqtls.testkit.internal.net.PreciseTimer;
import io.github.pqtls.testkit.internal.net.SlowPath;
import io.github.pqtls.testkit.internal.tls.TlsFleet;
import io.github.pqtls.testkit.internal.tls.TlsOptions;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import shaded.pqtls.io.netty.bootstrap.ServerBootstrap;
import shaded.pqtls.io.netty.channel.Channel;
import shaded.pqtls.io.netty.channel.ChannelFuture;
import shaded.pqtls.io.netty.channel.ChannelInitializer;
import shaded.pqtls.io.netty.channel.ChannelOption;
import shaded.pqtls.io.netty.channel.ChannelPipeline;
import shaded.pqtls.io.netty.channel.EventLoopGroup;
import shaded.pqtls.io.netty.channel.nio.NioEventLoopGroup;
import shaded.pqtls.io.netty.channel.socket.nio.NioServerSocketChannel;
import shaded.pqtls.io.netty.util.NetUtil;
import shaded.pqtls.io.netty.util.concurrent.DefaultThreadFactory;
import shaded.pqtls.io.netty.util.concurrent.Future;

/** Listens, and gives each connection its layers: path, accounting, TLS, HTTP. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Server {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Ledger ledger = new Ledger();
    private final Set<Connection> open = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final PathOptions path;
    private final HttpOptions http;
    private final AwsServices services;
    private final TlsFleet tls;
    private final PreciseTimer timer;
    private final ExecutorService workers;
    private final EventLoopGroup loops;
    private final Channel listener;
    private final int port;

    // NioEventLoopGroup is the one spelling that Netty 4.1 and 4.2 share.
    @SuppressWarnings("deprecation")
    public Server(InetSocketAddress address, PathOptions path, TlsOptions tls, HttpOptions http, AwsServices services) {
        this.path = path;
        this.http = http;
        this.services = services;
        this.tls = new TlsFleet(tls);
        this.timer = new PreciseTimer();
        this.workers = Executors.newCachedThreadPool(new DefaultThreadFactory("pq-testkit-worker", true));
        this.loops = new NioEventLoopGroup(
                Math.min(4, Runtime.getRuntime().availableProcessors()),
                new DefaultThreadFactory("pq-testkit-io", true));
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .option(ChannelOption.SO_BACKLOG, 4096)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        this.listener = bound.channel();
        if (!bound.isSuccess()) {
            stopThreads();
            throw new IllegalStateException(
                    "Cannot listen on " + NetUtil.toSocketAddressString(address) + " ("
                            + bound.cause().getMessage() + "). Choose another port or bindAddress.",
                    bound.cause());
        }
        this.port = ((InetSocketAddress) listener.localAddress()).getPort();
    }

    private void accept(Channel channel) {
        Connection connection = new Connection(channel, ledger);
        open.add(connection);
        channel.closeFuture().addListener(done -> open.remove(connection));
        ChannelPipeline pipeline = channel.pipeline();
        if (path.hasMiddlebox()) {
            pipeline.addLast(new Middlebox(connection, path));
        }
        if (path.isSlow()) {
            pipeline.addLast(new SlowPath(connection, path, timer));
        }
        pipeline.addLast(
                new ByteCounter(ledger),
                tls.newHandler(connection),
                HttpConnection.newDecoder(),
                new HttpConnection(connection, http, services, timer, workers));
    }

    public int port() {
        return port;
    }

    public Ledger ledger() {
        return ledger;
    }

    public AwsServices services() {
        return services;
    }

    public void rotateTicketKeys() {
        tls.rotateTicketKeys();
    }

    public void resetConnections() {
        end(Connection::reset);
    }

    public void closeConnections() {
        end(Connection::close);
    }

    private void end(Consumer<Connection> how) {
        List<Connection> ending = List.copyOf(open);
        ending.forEach(how);
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        for (Connection connection : ending) {
            if (!connection
                    .channel()
                    .closeFuture()
                    .awaitUninterruptibly(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                connection.reset();
            }
        }
        // NIO closes the socket itself only at the loop's next select.
        awaitNextTurn();
    }

    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        listener.close().awaitUninterruptibly(PATIENCE_NANOS, TimeUnit.NANOSECONDS);
        // A socket that was accepted but had not yet joined its loop would be left open.
        awaitNextTurn();
        stopThreads();
    }

    /** Returns when each loop has run what was queued and has selected again. */
    private void awaitNextTurn() {
        List<Future<?>> turns = new ArrayList<>();
        try {
            loops.forEach(loop -> turns.add(loop.schedule(() -> {}, 1, TimeUnit.MILLISECONDS)));
        } catch (RejectedExecutionException endpointClosed) {
            return;
        }
        turns.forEach(turn -> turn.awaitUninterruptibly(PATIENCE_NANOS, TimeUnit.NANOSECONDS));
    }

    private void stopThreads() {
        // A loop closes its channels as it shuts down, past any handler that would delay that.
        loops.shutdownGracefully(0, PATIENCE_NANOS, TimeUnit.NANOSECONDS)
                .addListener(done -> tls.close())
                .awaitUninterruptibly(2 * PATIENCE_NANOS, TimeUnit.NANOSECONDS);
        timer.close();
        workers.shutdownNow();
    }
}
