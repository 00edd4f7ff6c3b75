package io.github.pqtls.internal.gate;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsVersion;

/** A server's answer, judged by a preference. */
public sealed interface Verdict {
    /** The connection may go on. */
    record Accepted(TlsVersion version, NamedGroup group, String cipherSuite, boolean resumed, boolean helloRetry)
            implements Verdict {}

    /** The server and the preference do not agree. The text completes "The server ...". */
    record Refused(Kind kind, String whatTheServerDid) implements Verdict {}

    /** TLS failed for a reason that is not the preference's. */
    record Broken(String problem) implements Verdict {}

    /** Why a server was refused, which decides the remedy. */
    enum Kind {
        OLD_VERSION,
        OTHER_GROUP,
        NOTHING_IN_COMMON,
        /** Its certificates are of a kind that the preference does not accept, or that the engine cannot check. */
        OTHER_CERTIFICATE
    }

    static Verdict of(ServerAnswer answer, CipherPreference preference) {
        if (answer instanceof ServerAnswer.Choice choice) {
            return ofChoice(choice, preference);
        }
        if (answer instanceof ServerAnswer.Alert alert) {
            return ofAlert(alert, preference);
        }
        return new Broken(((ServerAnswer.Malformed) answer).problem());
    }

    private static Verdict ofChoice(ServerAnswer.Choice choice, CipherPreference preference) {
        boolean tls13 = choice.version() == ServerAnswer.TLS_1_3;
        if (!tls13
                && (choice.version() != ServerAnswer.TLS_1_2 || preference.minimumTlsVersion() != TlsVersion.TLS_1_2)) {
            return new Refused(Kind.OLD_VERSION, "chose " + Registry.version(choice.version()));
        }
        String suite = Registry.cipherSuite(choice.cipherSuite());
        if (choice.group() == ServerAnswer.NO_GROUP) {
            return new Refused(Kind.OTHER_GROUP, "chose " + suite + " with no key-exchange group");
        }
        NamedGroup group = Registry.group(choice.group());
        if (group == null) {
            return new Refused(Kind.OTHER_GROUP, "chose the group " + Registry.hex(choice.group()));
        }
        if (!tls13 && group.postQuantum()) {
            return new Broken("TLS 1.2 cannot use " + group);
        }
        if (!preference.groups().contains(group)) {
            return new Refused(
                    Kind.OTHER_GROUP, "chose the " + (group.postQuantum() ? "" : "classical ") + "group " + group);
        }
        if (!preference.cipherSuites().isEmpty() && !preference.cipherSuites().contains(suite)) {
            return new Refused(Kind.OTHER_GROUP, "chose the cipher suite " + suite);
        }
        return new Accepted(
                tls13 ? TlsVersion.TLS_1_3 : TlsVersion.TLS_1_2, group, suite, choice.resumed(), choice.helloRetry());
    }

    private static Verdict ofAlert(ServerAnswer.Alert alert, CipherPreference preference) {
        String name = Registry.alert(alert.description());
        String older = preference.minimumTlsVersion() == TlsVersion.TLS_1_3 ? "TLS 1.2" : "TLS 1.1";
        return switch (name) {
            case "protocol_version" ->
                new Refused(Kind.OLD_VERSION, "answered " + name + ": it speaks only " + older + " or older");
            case "handshake_failure", "insufficient_security" ->
                new Refused(
                        Kind.NOTHING_IN_COMMON,
                        "answered " + name + ": it has none of the offered groups or cipher suites, or its key fits "
                                + "none of the offered signature algorithms");
            default -> new Broken("the server answered with the alert " + name);
        };
    }
}
