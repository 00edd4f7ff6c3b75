package io.github.pqtls.agent.internal.hook;

import java.util.EnumSet;
import java.util.Set;

/** The methods that the agent hooks. {@link Advice} has the code that each one gets. */
enum Hook {
    CONNECT("sun/nio/ch/Net", "connect", "(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;Ljava/net/InetAddress;I)"),
    READ(Hook.DISPATCHER, "read", Hook.MEMORY),
    READ_VECTOR(Hook.DISPATCHER, "readv", Hook.MEMORY),
    WRITE(Hook.DISPATCHER, "write", Hook.MEMORY),
    WRITE_VECTOR(Hook.DISPATCHER, "writev", Hook.MEMORY),
    /** Later JDKs have it in the superclass. */
    CLOSE(Hook.DISPATCHER, "close", "(Ljava/io/FileDescriptor;)"),
    /** Its name differs between JDKs. */
    SEND_FILE("sun/nio/ch/FileChannelImpl", "transferTo", ""),
    SOCKET_READ("sun/nio/ch/NioSocketImpl", "implRead", "([BII"),
    TLS_WRITE("sun/security/ssl/SSLSocketImpl$AppOutputStream", "write", "([BII)"),
    TLS_READ("sun/security/ssl/SSLSocketImpl$AppInputStream", "read", "([BII)"),
    WRAP("sun/security/ssl/SSLEngineImpl", "wrap", Hook.BUFFERS),
    /** Registering the upgrade's provider any sooner would start the JDK's security before a main method can set it up. */
    CONTEXT("javax/net/ssl/SSLContext", "getInstance", "(Ljava/lang/String;)"),
    URL_HOST("sun/net/www/protocol/https/HttpsClient", "afterConnect", "()"),
    NETTY_WRAP("/handler/ssl/ReferenceCountedOpenSslEngine", "wrap", Hook.BUFFERS),
    BOUNCY_CASTLE_WRAP("/jsse/provider/ProvSSLEngine", "wrap", Hook.BUFFERS),
    CONSCRYPT_WRAP("/conscrypt/ConscryptEngine", "wrap", Hook.BUFFERS),
    NETTY_CONNECT(Hook.HEAD, "connect", ""),
    NETTY_WRITE(Hook.HEAD, "write", ""),
    NETTY_READ(Hook.HEAD, "channelRead", ""),
    NETTY_UNREGISTERED(Hook.HEAD, "channelUnregistered", ""),
    NETTY_TLS_FAILURE("/handler/ssl/SslHandler", "exceptionCaught", ""),
    CRT_HTTP("software/amazon/awssdk/crt/http/HttpClientConnectionManager", "acquireConnection", "()"),
    CRT_HTTP_2("software/amazon/awssdk/crt/http/Http2StreamManager", "acquireStream", ""),
    CRT_S3("software/amazon/awssdk/crt/s3/S3Client", "makeMetaRequest", "");

    static final String UNIX_DISPATCHER = "sun/nio/ch/UnixDispatcher";

    private static final String DISPATCHER = "sun/nio/ch/SocketDispatcher";
    private static final String HEAD = "/channel/DefaultChannelPipeline$HeadContext";
    private static final String MEMORY = "(Ljava/io/FileDescriptor;JI)";
    private static final String BUFFERS = "([Ljava/nio/ByteBuffer;IILjava/nio/ByteBuffer;)";

    private static final Hook[] ALL = values();

    /** One that starts with a slash is the end of a name, so that shaded copies are found too. */
    final String owner;

    private final String method;
    private final String descriptorStart;

    Hook(String owner, String method, String descriptorStart) {
        this.owner = owner;
        this.method = method;
        this.descriptorStart = descriptorStart;
    }

    /** The JVM asks about every class that it loads. */
    static Set<Hook> of(String className, boolean ofTheJdk) {
        Set<Hook> hooks = EnumSet.noneOf(Hook.class);
        for (Hook hook : ALL) {
            boolean named = hook.owner.charAt(0) == '/' ? className.endsWith(hook.owner) : className.equals(hook.owner);
            if (hook.isInTheJdk() == ofTheJdk && (named || (hook == CLOSE && className.equals(UNIX_DISPATCHER)))) {
                hooks.add(hook);
            }
        }
        return hooks;
    }

    boolean isInTheJdk() {
        return owner.startsWith("sun/") || this == CONTEXT;
    }

    boolean fits(String name, String descriptor) {
        if (this == SEND_FILE) {
            return name.startsWith(method) && descriptor.contains("Ljava/io/FileDescriptor;)");
        }
        return name.equals(method) && descriptor.startsWith(descriptorStart);
    }
}
