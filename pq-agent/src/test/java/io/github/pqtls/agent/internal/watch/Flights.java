package io.github.pqtls.agent.internal.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Messages written out from their specifications, as text with one character for each byte. */
public final class Flights {
    public static final int HYBRID = 0x11EC;
    public static final int X25519 = 0x1D;

    /** The size of a client's encrypted Finished, and of the JDK's encrypted alert. */
    public static final String FINISHED = record(23, "f".repeat(53));

    static final String ALERT = record(23, "a".repeat(35));
    static final String RANDOM = "r".repeat(32);

    static final String CONNECT = ">CONNECT kms.test:443 HTTP/1.1\r\nHost: kms.test\r\n\r\n";
    private static final String OPENED = "<HTTP/1.1 200 OK\r\nVia: proxy\r\n\r\n";

    /** What each protocol says before TLS, and the endpoint that the TLS is then with. */
    static final Map<List<String>, String> PRELUDES = Map.ofEntries(
            Map.entry(List.of(), "db.test:5432"),
            Map.entry(List.of(">" + hex("0000000804d2162f"), "<S"), "db.test:5432"),
            Map.entry(
                    List.of("<" + hex("4a0000000a") + "9.6.0\0", ">" + hex("200000010faa") + "\0".repeat(30)),
                    "db.test:5432"),
            Map.entry(
                    List.of("<220 mail\r\n", ">EHLO web-1\r\n", "<250 STARTTLS\r\n", ">STARTTLS\r\n", "<220 go\r\n"),
                    "db.test:5432"),
            Map.entry(
                    List.of("<* OK\r\n", ">A0 CAPABILITY\r\n", "<A0 OK\r\n", ">A1 STARTTLS\r\n", "<A1 OK\r\n"),
                    "db.test:5432"),
            Map.entry(
                    List.of(">" + hex("301d02010177188016") + "1.3.6.1.4.1.1466.20037", "<" + hex("300c")),
                    "db.test:5432"),
            Map.entry(List.of("<INFO {\"tls_required\":true}\r\n"), "db.test:5432"),
            Map.entry(List.of(CONNECT, OPENED), "kms.test:443"),
            Map.entry(
                    List.of(CONNECT, "<HTTP/1.1 407 No\r\n\r\n" + "page".repeat(900), CONNECT, OPENED), "kms.test:443"),
            Map.entry(List.of(CONNECT, OPENED, ">" + hex("0000000804d2162f"), "<S"), "kms.test:443"),
            Map.entry(
                    List.of(
                            ">\5\2\0\2",
                            "<\5\2",
                            ">\1\2me\6secret",
                            "<\1\0",
                            ">\5\1\0\3\10kms.test" + hex("01bb"),
                            "<" + hex("05000001000000000000")),
                    "kms.test:443"),
            Map.entry(
                    List.of(">\5\1\0", "<\5\0", ">" + hex("050100010a00000101bb"), "<" + hex("05000001000000000000")),
                    "10.0.0.1:443"),
            Map.entry(List.of(">" + hex("040101bb0a000001") + "me\0", "<" + hex("005a000000000000")), "10.0.0.1:443"));

    private Flights() {}

    public static String clientHello(String serverName, int... groups) {
        StringBuilder offered = new StringBuilder();
        for (int group : groups) {
            offered.append(uint16(group));
        }
        String name = serverName == null ? "" : extension(0, sized("\0" + sized(serverName)));
        return record(
                22,
                message(
                        1,
                        "\3\3" + RANDOM + "\0" + sized("\23\1") + "\1\0"
                                + sized(name
                                        + extension(10, sized(offered.toString()))
                                        + extension(43, "\4\3\4\3\3"))));
    }

    public static String serverHello(int group) {
        return hello13("s".repeat(32), uint16(group) + sized("k".repeat(group == HYBRID ? 1120 : 32)));
    }

    static String helloRetry(int group) {
        return hello13(hex("cf21ad74e59a6111be1d8c021e65b891c2a211167abb8c5e079e09e2c8a8339c"), uint16(group));
    }

    static String tls12(boolean resumed) {
        String hello = record(22, message(2, "\3\3" + "s".repeat(32) + "\0" + uint16(0xC02F) + "\0"));
        return hello + (resumed ? record(20, "\1") : record(22, message(12, "\3" + uint16(X25519) + "key")));
    }

    static String record(int type, String body) {
        return (char) type + "\3\3" + sized(body);
    }

    static String hex(String digits) {
        return new String(HexFormat.of().parseHex(digits), ISO_8859_1);
    }

    public static ByteBuffer bytes(String text) {
        return ISO_8859_1.encode(text);
    }

    private static String hello13(String random, String keyShare) {
        return record(
                22, message(2, "\3\3" + random + "\0\23\1\0" + sized(extension(43, "\3\4") + extension(51, keyShare))));
    }

    private static String message(int type, String body) {
        return (char) type + "\0" + sized(body);
    }

    private static String extension(int type, String body) {
        return uint16(type) + sized(body);
    }

    private static String sized(String body) {
        return uint16(body.length()) + body;
    }

    private static String uint16(int value) {
        return "" + (char) (value >> 8) + (char) (value & 0xFF);
    }
}
