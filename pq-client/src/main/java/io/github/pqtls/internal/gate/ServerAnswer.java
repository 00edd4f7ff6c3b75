package io.github.pqtls.internal.gate;

import java.util.Objects;

/** What the cleartext start of a server's handshake amounts to. Numbers are as on the wire. */
public sealed interface ServerAnswer {
    int TLS_1_2 = 0x0303;
    int TLS_1_3 = 0x0304;

    /** The server went on without an elliptic-curve or ML-KEM exchange. */
    int NO_GROUP = -1;

    /** The parameters that the server chose. */
    record Choice(int version, int group, int cipherSuite, boolean resumed, boolean helloRetry)
            implements ServerAnswer {
        public String versionName() {
            return Registry.version(version);
        }

        public String groupName() {
            return group == NO_GROUP
                    ? "none"
                    : Objects.requireNonNullElse(Registry.groupName(group), Registry.hex(group));
        }

        public String suiteName() {
            return Registry.cipherSuite(cipherSuite);
        }

        /** Without a group, TLS 1.3 has the keys of an earlier handshake, which may or may not have been post-quantum. */
        public boolean groupIsKnown() {
            return version != TLS_1_3 || Registry.groupName(group) != null;
        }

        public boolean postQuantum() {
            return version == TLS_1_3 && isPostQuantum(group);
        }

        /** A full handshake with such a suite would have named a curve. */
        public boolean resumesTls12() {
            return version == TLS_1_2 && group == NO_GROUP && Registry.ecdheSuite(cipherSuite) != null;
        }
    }

    static boolean isPostQuantum(int group) {
        String name = Objects.requireNonNullElse(Registry.groupName(group), "");
        return name.contains("MLKEM") || name.contains("Kyber");
    }

    /** The server gave up. */
    record Alert(int description) implements ServerAnswer {}

    /** The bytes are not a valid handshake. */
    record Malformed(String problem) implements ServerAnswer {}
}
