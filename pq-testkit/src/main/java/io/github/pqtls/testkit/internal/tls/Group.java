package io.github.pqtls.testkit.internal.tls;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.bouncycastle.tls.NamedGroup;
import org.jspecify.annotations.Nullable;

/** The key-exchange groups that an endpoint can serve. */
public enum Group {
    X25519_MLKEM768("X25519MLKEM768", 0x11ec, "X25519MLKEM768"),
    SECP256R1_MLKEM768("SecP256r1MLKEM768", 0x11eb, null),
    SECP384R1_MLKEM1024("SecP384r1MLKEM1024", 0x11ed, null),
    MLKEM1024("MLKEM1024", 0x0202, "MLKEM1024"),
    X25519_KYBER768_DRAFT00("X25519Kyber768Draft00", 0x6399, "X25519Kyber768Draft00"),
    X25519("x25519", 0x001d, "X25519"),
    SECP256R1("secp256r1", 0x0017, "P-256"),
    SECP384R1("secp384r1", 0x0018, "P-384");

    public static final List<Group> DEFAULTS =
            List.of(X25519_MLKEM768, SECP256R1_MLKEM768, SECP384R1_MLKEM1024, X25519, SECP256R1);
    static final List<Group> CLASSICAL_NODE = List.of(X25519, SECP256R1);

    final String ianaName;
    final int code;
    /** Null if BoringSSL lacks the group. */
    final @Nullable String boringSslName;

    Group(String ianaName, int code, @Nullable String boringSslName) {
        this.ianaName = ianaName;
        this.code = code;
        this.boringSslName = boringSslName;
    }

    boolean postQuantum() {
        return this != X25519 && this != SECP256R1 && this != SECP384R1;
    }

    /** Fails with the remedy if the group needs BouncyCastle's engine, and the class path cannot run that. */
    public void checkServable() {
        if (boringSslName == null) {
            BouncyCastleEngine.check("The group " + ianaName);
        }
    }

    public static List<Group> parse(String... names) {
        if (names.length == 0) {
            throw new IllegalArgumentException("groups needs at least one of " + List.of(values()));
        }
        return Stream.of(names)
                .map(name -> find(group -> group.ianaName.equalsIgnoreCase(name.strip()))
                        .orElseThrow(() -> new IllegalArgumentException(
                                "Unknown group \"" + name + "\"; the valid ones are " + List.of(values()))))
                .distinct()
                .toList();
    }

    static Optional<Group> find(Predicate<Group> test) {
        return Stream.of(values()).filter(test).findFirst();
    }

    /** Names any code point that a client may offer. */
    static String nameOf(int code) {
        return find(group -> group.code == code).map(Group::toString).orElseGet(() -> {
            boolean known = NamedGroup.getStandardName(code) != null;
            return known ? NamedGroup.getName(code) : "0x" + HexFormat.of().toHexDigits((short) code);
        });
    }

    @Override
    public String toString() {
        return ianaName;
    }
}
