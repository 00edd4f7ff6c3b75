package io.github.pqtls.agent.internal.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells the messages with which a client asks for TLS or for a tunnel from its data. Whatever is not known here is data,
 * since it has to be written down before it is sent, when it is still open whether TLS will follow.
 */
final class Preludes {
    enum Kind {
        CLIENT_HELLO,
        /** A step towards TLS. */
        PRELUDE,
        /** A step towards a tunnel. */
        SOCKS_GREETING,
        SOCKS_REQUEST,
        CONNECT,
        /** TLS in a framing that the agent cannot read. */
        WRAPPED_TLS,
        /** More bytes will tell. */
        UNFINISHED,
        DATA
    }

    /** @param target where a tunnel leads */
    record Message(Kind kind, int length, @Nullable InetSocketAddress target) {}

    private record Form(Kind kind, Pattern pattern) {
        Form(Kind kind, String pattern) {
            this(kind, Pattern.compile(pattern, Pattern.DOTALL));
        }
    }

    private static final Form[] FORMS = {
        new Form(Kind.CLIENT_HELLO, "\\x16\\x03...\\x01"),
        new Form(Kind.CONNECT, "CONNECT ([\\w.:%\\[\\]-]{1,255}):(\\d{1,5}) HTTP/1\\.[01](?=\\r?\\n).*?\\n\\r?\\n"),
        // SOCKS 5 with an IPv4 or IPv6 address, and SOCKS 4 and 4a. One with a name is below.
        new Form(Kind.SOCKS_REQUEST, "\\x05\\x01\\x00(?:\\x01(.{4})|\\x04(.{16}))(..)"),
        new Form(
                Kind.SOCKS_REQUEST,
                "\\x04\\x01(..)(?:\\x00{3}[^\\x00][^\\x00]{0,255}\\x00([\\w.-]{1,255})|(?!\\x00{3})(.{4})[^\\x00]{0,255})\\x00"),
        // PostgreSQL's requests for TLS and for GSS, and MySQL's with the flag CLIENT_SSL.
        new Form(Kind.PRELUDE, "\\x00\\x00\\x00\\x08\\x04\\xd2\\x16[\\x2f\\x30]"),
        new Form(
                Kind.PRELUDE,
                "\\x20\\x00\\x00\\x01.[\\x08-\\x0f\\x18-\\x1f\\x28-\\x2f\\x38-\\x3f\\x48-\\x4f\\x58-\\x5f\\x68-\\x6f\\x78-\\x7f"
                        + "\\x88-\\x8f\\x98-\\x9f\\xa8-\\xaf\\xb8-\\xbf\\xc8-\\xcf\\xd8-\\xdf\\xe8-\\xef\\xf8-\\xff].{30}"),
        // LDAP's StartTLS, which the JDK follows with a control.
        new Form(
                Kind.PRELUDE,
                "\\x30.{4,16}?\\x80\\x161\\.3\\.6\\.1\\.4\\.1\\.1466\\.20037(?:\\xa0\\x1b\\x30\\x19\\x04\\x17[\\d.]{23})?"),
        // SMTP, IMAP, POP3, FTP, NNTP and their like, and HAProxy's header.
        new Form(
                Kind.PRELUDE,
                "(?i)(?:(?:EHLO|HELO|LHLO|HELLO)(?: [\\w.:\\[\\]-]{1,255})?|(?:\\w{1,8} )?(?:START[ _-]?TLS|CAPABILITY)"
                        + "|STLS|CAPA|CAPABILITIES|FEAT|AUTH (?:TLS|SSL)|PROXY (?:TCP[46]|UNKNOWN)[\\da-f.: ]{0,100})\\r?\\n"),
        // XMPP.
        new Form(Kind.PRELUDE, "<(?:\\?xml|stream:stream|starttls) [^<>]{0,512}>"),
        // SQL Server's pre-login, and the ClientHello in the format of SSL 2.
        new Form(Kind.WRAPPED_TLS, "\\x12[\\x00\\x01]..\\x00\\x00|[\\x80-\\xff].\\x01\\x03"),
    };

    private static final Pattern SOCKS_NAME = Pattern.compile("\\x05\\x01\\x00\\x03(.)", Pattern.DOTALL);
    private static final Pattern SOCKS_METHODS = Pattern.compile("\\x05[\\x01-\\x04][\\x00-\\x03]{0,4}");
    private static final Pattern HTTP = Pattern.compile("(?:GET|PUT|POST|HEAD) ");

    private Preludes() {}

    static boolean isHttp(CharSequence bytes) {
        return HTTP.matcher(bytes).lookingAt();
    }

    /** The message that these bytes, one for each character, begin with. */
    static Message read(CharSequence bytes, boolean greetedSocks) {
        boolean unfinished = false;
        Message socks = greetedSocks ? socksStep(bytes) : socksGreeting(bytes);
        if (socks != null) {
            return socks;
        }
        for (Form form : FORMS) {
            Matcher found = form.pattern.matcher(bytes);
            if (found.lookingAt()) {
                return new Message(form.kind, found.end(), target(form.kind, found));
            }
            unfinished |= found.hitEnd();
        }
        return new Message(unfinished ? Kind.UNFINISHED : Kind.DATA, 0, null);
    }

    private static @Nullable Message socksGreeting(CharSequence bytes) {
        if (!SOCKS_METHODS.matcher(bytes).matches()) {
            return null;
        }
        return sized(Kind.SOCKS_GREETING, bytes, 2 + bytes.charAt(1));
    }

    /** The messages of SOCKS 5 that have lengths in them: a request with a name, and a user with a password. */
    private static @Nullable Message socksStep(CharSequence bytes) {
        Matcher named = SOCKS_NAME.matcher(bytes);
        if (named.lookingAt()) {
            int port = named.end() + named.group(1).charAt(0);
            return bytes.length() < port + 2
                    ? sized(Kind.UNFINISHED, bytes, 0)
                    : new Message(
                            Kind.SOCKS_REQUEST,
                            port + 2,
                            address(
                                    bytes.subSequence(named.end(), port)
                                            .toString()
                                            .replaceAll("[^\\w.:-]", "_"),
                                    uint16(bytes.subSequence(port, port + 2))));
        }
        if (bytes.charAt(0) != 1) {
            return named.hitEnd() ? sized(Kind.UNFINISHED, bytes, 0) : null;
        }
        int password = bytes.length() < 2 ? Integer.MAX_VALUE : 2 + bytes.charAt(1);
        return password >= bytes.length()
                ? sized(Kind.UNFINISHED, bytes, 0)
                : sized(Kind.SOCKS_GREETING, bytes, password + 1 + bytes.charAt(password));
    }

    private static Message sized(Kind kind, CharSequence bytes, int length) {
        return new Message(bytes.length() < length ? Kind.UNFINISHED : kind, length, null);
    }

    private static @Nullable InetSocketAddress target(Kind kind, Matcher found) {
        if (kind == Kind.CONNECT) {
            return address(found.group(1), Integer.parseInt(found.group(2)));
        }
        if (kind != Kind.SOCKS_REQUEST) {
            return null;
        }
        if (found.group().charAt(0) == 5) {
            return address(literal(Objects.requireNonNullElse(found.group(1), found.group(2))), uint16(found.group(3)));
        }
        return address(found.group(2) != null ? found.group(2) : literal(found.group(3)), uint16(found.group(1)));
    }

    private static @Nullable InetSocketAddress address(String host, int port) {
        return host.isEmpty() || port < 1 || port > 65_535 ? null : InetSocketAddress.createUnresolved(host, port);
    }

    private static String literal(String bytes) {
        try {
            return InetAddress.getByAddress(bytes.getBytes(ISO_8859_1)).getHostAddress();
        } catch (UnknownHostException wrongLength) {
            throw new IllegalArgumentException(wrongLength);
        }
    }

    private static int uint16(CharSequence bytes) {
        return bytes.charAt(0) << 8 | bytes.charAt(1);
    }
}
