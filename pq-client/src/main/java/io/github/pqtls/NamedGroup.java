package io.github.pqtls;

import java.util.Arrays;
import java.util.Locale;

/** A TLS key-exchange group. Later releases may add constants. */
public enum NamedGroup {
    /** X25519 with ML-KEM-768: the hybrid that AWS endpoints negotiate. */
    X25519_MLKEM768("X25519MLKEM768", 0x11EC, true),
    /** P-256 with ML-KEM-768. */
    SECP256R1_MLKEM768("SecP256r1MLKEM768", 0x11EB, true),
    /** P-384 with ML-KEM-1024. */
    SECP384R1_MLKEM1024("SecP384r1MLKEM1024", 0x11ED, true),
    /** ML-KEM-1024 alone, with no classical exchange beside it. Of the presets, only {@code cnsa2()} has it. */
    MLKEM1024("MLKEM1024", 0x0202, true),
    /** The obsolete hybrid on Kyber as it was before standardisation. In no preset. */
    X25519_KYBER768_DRAFT00("X25519Kyber768Draft00", 0x6399, true),
    /** Classical ECDHE on Curve25519. */
    X25519("x25519", 0x001D, false),
    /** Classical ECDHE on P-256. */
    SECP256R1("secp256r1", 0x0017, false),
    /** Classical ECDHE on P-384. */
    SECP384R1("secp384r1", 0x0018, false);

    private final String ianaName;
    private final int codePoint;
    private final boolean postQuantum;

    NamedGroup(String ianaName, int codePoint, boolean postQuantum) {
        this.ianaName = ianaName;
        this.codePoint = codePoint;
        this.postQuantum = postQuantum;
    }

    /**
     * Finds a group by its IANA name, its constant's name, {@code P-256} or {@code P-384}. Letter case and surrounding
     * spaces do not matter.
     *
     * @throws IllegalArgumentException if there is no such group; the message lists the valid names
     */
    public static NamedGroup fromName(String name) {
        String wanted = name.strip().toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
        for (NamedGroup group : values()) {
            if (group.ianaName.equalsIgnoreCase(wanted)) {
                return group;
            }
        }
        return switch (wanted) {
            case "p256", "prime256v1" -> SECP256R1;
            case "p384" -> SECP384R1;
            default ->
                throw new IllegalArgumentException(
                        "Unknown key-exchange group \"" + name + "\". Valid names: " + Arrays.toString(values()) + ".");
        };
    }

    /** The name in IANA's TLS Supported Groups registry, such as {@code X25519MLKEM768}. */
    public String ianaName() {
        return ianaName;
    }

    /** The number that stands for this group on the wire. */
    public int codePoint() {
        return codePoint;
    }

    /** Whether a recording of this exchange is believed safe from a quantum computer. */
    public boolean postQuantum() {
        return postQuantum;
    }

    /** The same as {@link #ianaName()}. */
    @Override
    public String toString() {
        return ianaName;
    }
}
