package io.github.pqtls.internal.tls;

import java.util.concurrent.Executor;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * A connection as the application holds it, which is what its trust and key managers are given.
 *
 * @param socket null unless the application holds a socket
 * @param thread runs a task on the thread on which the application expects its managers to be called
 */
public record Handle(SSLEngine engine, @Nullable SSLSocket socket, Executor thread) {}
