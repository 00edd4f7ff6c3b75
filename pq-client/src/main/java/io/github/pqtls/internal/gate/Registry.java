package io.github.pqtls.internal.gate;

import io.github.pqtls.NamedGroup;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Names for the numbers in IANA's TLS registries. */
final class Registry {
    static final int HANDSHAKE_FAILURE = 40;
    static final int PROTOCOL_VERSION = 70;
    static final int INSUFFICIENT_SECURITY = 71;

    private Registry() {}

    static @Nullable NamedGroup group(int codePoint) {
        for (NamedGroup group : NamedGroup.values()) {
            if (group.codePoint() == codePoint) {
                return group;
            }
        }
        return null;
    }

    /** Other libraries have some groups that our clients do not. */
    static @Nullable String groupName(int codePoint) {
        NamedGroup ours = group(codePoint);
        return switch (codePoint) {
            case 0x0019 -> "secp521r1";
            case 0x001E -> "x448";
            case 0x0100, 0x0101, 0x0102 -> "ffdhe" + 1024 * (codePoint - 0x0100 + 2);
            case 0x0103 -> "ffdhe6144";
            case 0x0104 -> "ffdhe8192";
            case 0x0200 -> "MLKEM512";
            case 0x0201 -> "MLKEM768";
            default -> ours == null ? null : ours.ianaName();
        };
    }

    static int serverShareBytes(NamedGroup group) {
        return switch (group) {
            case X25519 -> 32;
            case SECP256R1 -> 65;
            case SECP384R1 -> 97;
            case X25519_MLKEM768, X25519_KYBER768_DRAFT00 -> 32 + 1088;
            case SECP256R1_MLKEM768 -> 65 + 1088;
            case SECP384R1_MLKEM1024 -> 97 + 1568;
            case MLKEM1024 -> 1568;
        };
    }

    static String version(int version) {
        return version >= 0x0301 && version <= 0x0304 ? "TLS 1." + (version - 0x0301) : "version " + hex(version);
    }

    static String cipherSuite(int suite) {
        String ecdhe = ecdheSuite(suite);
        return switch (suite) {
            case 0x1301 -> "TLS_AES_128_GCM_SHA256";
            case 0x1302 -> "TLS_AES_256_GCM_SHA384";
            case 0x1303 -> "TLS_CHACHA20_POLY1305_SHA256";
            default -> ecdhe != null ? ecdhe : hex(suite);
        };
    }

    /** The TLS 1.2 suites whose ServerKeyExchange names a curve. In others, the same bytes mean something else. */
    static @Nullable String ecdheSuite(int suite) {
        return switch (suite) {
            case 0xC009 -> "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA";
            case 0xC00A -> "TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA";
            case 0xC013 -> "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA";
            case 0xC014 -> "TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA";
            case 0xC023 -> "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256";
            case 0xC024 -> "TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA384";
            case 0xC027 -> "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256";
            case 0xC028 -> "TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA384";
            case 0xC02B -> "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256";
            case 0xC02C -> "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384";
            case 0xC02F -> "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256";
            case 0xC030 -> "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384";
            case 0xCCA8 -> "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256";
            case 0xCCA9 -> "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256";
            default -> null;
        };
    }

    static String alert(int description) {
        return switch (description) {
            case 0 -> "close_notify";
            case 10 -> "unexpected_message";
            case 22 -> "record_overflow";
            case HANDSHAKE_FAILURE -> "handshake_failure";
            case 47 -> "illegal_parameter";
            case 49 -> "access_denied";
            case 50 -> "decode_error";
            case PROTOCOL_VERSION -> "protocol_version";
            case INSUFFICIENT_SECURITY -> "insufficient_security";
            case 80 -> "internal_error";
            case 109 -> "missing_extension";
            case 112 -> "unrecognized_name";
            default -> "number " + description;
        };
    }

    static String hex(int value) {
        return "0x" + HexFormat.of().withUpperCase().toHexDigits((short) value);
    }
}
