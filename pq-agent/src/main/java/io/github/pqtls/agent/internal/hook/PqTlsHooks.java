package io.github.pqtls.agent.internal.hook;

import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What hooked code calls. The build moves this class to java.lang, and the agent defines it in the boot class loader, so it
 * can name only the JDK's types. Every method that throws does so to refuse a connection.
 */
public abstract class PqTlsHooks {
    public static volatile @Nullable PqTlsHooks hooks;

    /** Our libraries look for this field by its name. */
    public static volatile @Nullable BiFunction<String, Object[], Object> libraries1;

    protected PqTlsHooks() {}

    public abstract void connecting(FileDescriptor socket, InetAddress address, int port) throws IOException;

    /** The length is in bytes, or in iovecs if it is a vector. */
    public abstract void writing(FileDescriptor socket, long address, int length, boolean vector) throws IOException;

    public abstract void wrote(long count, FileDescriptor socket);

    public abstract void read(long count, FileDescriptor socket, long address, boolean vector) throws IOException;

    public abstract void sendingFile(FileDescriptor target) throws IOException;

    public abstract void closing(FileDescriptor socket);

    public abstract void closed(FileDescriptor socket);

    /** Returns what a socket's read is to throw in place of this failure. */
    public abstract Throwable readFailed(Throwable failure, FileDescriptor socket);

    /** These two have the clear text of an SSLSocket. */
    public abstract void encrypting(Object socket, byte[] bytes, int offset, int length) throws IOException;

    public abstract void decrypted(int count, Object socket, byte[] bytes, int offset) throws IOException;

    /** This has the clear text of an SSLEngine. */
    public abstract void wrapping(Object engine, ByteBuffer @Nullable [] sources, int offset) throws IOException;

    /** An SSLContext is about to be taken from the first provider that has one. */
    public abstract void choosingTls();

    /**
     * HttpsURLConnection gives this name to any socket but the JDK's own, and throws for one such as [::1]. An upgraded socket
     * ignores the name, so any other will do.
     */
    public abstract String nameForSni(String host);

    /** Returns the state that the head of a Netty pipeline is to keep, and to pass to the next four. */
    public abstract Object nettyState(@Nullable Object state, Object context);

    /** These three return whether the agent has dealt with the event, so that Netty must not. */
    public abstract boolean nettyConnecting(Object state, SocketAddress address, Object promise);

    public abstract boolean nettyWriting(Object state, Object message, Object promise);

    public abstract boolean nettyRead(Object state, Object message);

    public abstract void nettyUnregistered(Object state);

    /** An exception has reached Netty's SslHandler, on any transport. */
    public abstract void nettyTlsFailing(Object handler, Object context, Throwable failure);

    /** It gets the URI of a connection manager, or the options of an S3 request. */
    public abstract void crtCalling(Object destination);
}
