package io.github.pqtls.internal.gate;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.gate.Reason.Kind;

/** A server's answer, judged by a preference. */
public sealed interface Verdict permits Verdict.Accepted, Reason {
    /** The connection may go on. */
    record Accepted(TlsVersion version, NamedGroup group, String cipherSuite, boolean resumed, boolean helloRetry)
            implements Verdict {}

    static Verdict of(ServerAnswer answer, CipherPreference preference) {
        if (answer instanceof ServerAnswer.Choice choice) {
            return ofChoice(choice, preference);
        }
        if (answer instanceof ServerAnswer.Alert alert) {
            return ofAlert(alert, preference);
        }
        return new Reason(Kind.GARBLED, ((ServerAnswer.Malformed) answer).problem());
    }

    private static Verdict ofChoice(ServerAnswer.Choice choice, CipherPreference preference) {
        boolean tls13 = choice.version() == ServerAnswer.TLS_1_3;
        if (!tls13
                && (choice.version() != ServerAnswer.TLS_1_2 || preference.minimumTlsVersion() != TlsVersion.TLS_1_2)) {
            return new Reason(Kind.OLD_VERSION, "the server chose " + Registry.version(choice.version()));
        }
        String suite = Registry.cipherSuite(choice.cipherSuite());
        if (choice.group() == ServerAnswer.NO_GROUP) {
            return new Reason(Kind.OTHER_GROUP, "the server chose " + suite + " with no key-exchange group");
        }
        NamedGroup group = Registry.group(choice.group());
        if (group == null) {
            return new Reason(Kind.OTHER_GROUP, "the server chose the group " + choice.groupName());
        }
        if (!tls13 && group.postQuantum()) {
            return new Reason(Kind.BROKEN, "TLS 1.2 cannot use " + group);
        }
        if (!preference.groups().contains(group)) {
            return new Reason(
                    Kind.OTHER_GROUP,
                    "the server chose the " + (group.postQuantum() ? "" : "classical ") + "group " + group);
        }
        if (!preference.cipherSuites().isEmpty() && !preference.cipherSuites().contains(suite)) {
            return new Reason(Kind.OTHER_SUITE, "the server chose the cipher suite " + suite);
        }
        return new Accepted(
                tls13 ? TlsVersion.TLS_1_3 : TlsVersion.TLS_1_2, group, suite, choice.resumed(), choice.helloRetry());
    }

    private static Verdict ofAlert(ServerAnswer.Alert alert, CipherPreference preference) {
        String name = Registry.alert(alert.description());
        String older = preference.minimumTlsVersion() == TlsVersion.TLS_1_3 ? "TLS 1.2" : "TLS 1.1";
        return switch (alert.description()) {
            case Registry.PROTOCOL_VERSION ->
                new Reason(Kind.OLD_VERSION, "the server answered " + name + ": it speaks only " + older + " or older");
            case Registry.HANDSHAKE_FAILURE, Registry.INSUFFICIENT_SECURITY ->
                new Reason(
                        Kind.NOTHING_IN_COMMON,
                        "the server answered " + name
                                + ": it has none of the offered groups or cipher suites, or its key "
                                + "fits none of the offered signature algorithms");
            default -> new Reason(Kind.BROKEN, "the server answered with the alert " + name);
        };
    }
}
