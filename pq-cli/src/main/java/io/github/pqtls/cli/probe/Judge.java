package io.github.pqtls.cli.probe;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.gate.Reason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns evidence into a verdict, by what a client with the preference would meet. */
final class Judge {
    private static final String MEANWHILE = " Until then the default client refuses it; "
            + "CipherPreference.preferPostQuantum() for this host would let its traffic go classically.";
    private static final String FINISH_UPGRADE = "Enable X25519MLKEM768 on every node. Until then the default client "
            + "dials again to find an upgraded one, and other clients go classically without notice.";
    private static final String CHECK_PATH =
            "Check the name, the port, the firewall and the proxy, or raise --timeout.";

    private static final String CHECK_UDP =
            "Check that the server has HTTP/3 on this port, and that no firewall blocks UDP. Probe without --quic to see whether TCP gets through.";

    private Judge() {}

    static Finding address(Evidence seen) {
        if (seen.badCertificate != null) {
            return new Finding(
                    Verdict.CERTIFICATE_PROBLEM,
                    problem(seen.badCertificate),
                    "Give a private CA with --ca FILE, use a name that the certificate lists, or renew it.");
        }
        if (seen.samples.isEmpty()) {
            return new Finding(Verdict.UNREACHABLE, problem(seen.small), seen.question.quic() ? CHECK_UDP : CHECK_PATH);
        }
        if (seen.mixed()) {
            return mixed(seen);
        }
        if (seen.secured().isEmpty()) {
            if (lacksTls13(seen)) {
                return new Finding(
                        Verdict.NO_TLS_1_3,
                        "The server speaks only TLS 1.2 or older, which has no post-quantum key exchange.",
                        "Enable TLS 1.3 and X25519MLKEM768 on the server, or on the proxy that ends TLS for it."
                                + meanwhile(seen));
            }
            if (seen.defaultUnanswered && !seen.largeAnswered && seen.small.answered()) {
                return largeHello(seen);
            }
            if (seen.question.quic()
                    && seen.groups.isEmpty()
                    && !seen.refusals().isEmpty()) {
                return new Finding(
                        Verdict.UNREACHABLE,
                        "The server refused every group that can be offered over QUIC. It may have only a hybrid on a NIST curve, or only an ML-DSA certificate.",
                        "Probe without --quic, which can test those.");
            }
            if (!seen.refusals().isEmpty() || (seen.defaultUnanswered && seen.largeAnswered)) {
                boolean hasPostQuantum = seen.groups.stream().anyMatch(NamedGroup::postQuantum);
                return seen.question.hasDefaultPreference()
                                || (!hasPostQuantum
                                        && !seen.groups.isEmpty()
                                        && seen.question.preference().requiresPostQuantum())
                        ? classical(seen)
                        : refused(seen);
            }
        }
        List<Attempt> faults = seen.faults();
        Handshake typical = seen.median();
        if (typical == null || faults.size() >= Survey.MOST_FAULTS) {
            return new Finding(
                    Verdict.UNREACHABLE,
                    share(faults.size(), seen) + " failed. " + problem(faults.get(faults.size() - 1)),
                    CHECK_PATH);
        }
        return new Finding(
                seen.secured().stream().allMatch(Handshake::postQuantum)
                        ? Verdict.POST_QUANTUM
                        : Verdict.ACCEPTED_CLASSICAL,
                share(seen.secured().size(), seen) + " negotiated "
                        + names(seen.sampledGroups()) + "."
                        + (seen.standIn == null
                                ? ""
                                : " Its first engine was not served, so the client needs " + seen.standIn + " to load.")
                        + (faults.isEmpty() ? "" : " One failed. " + problem(faults.get(0))),
                null);
    }

    static Finding plain() {
        return new Finding(Verdict.NO_TLS_1_3, "An http:// endpoint has no TLS at all.", "Use its https:// address.");
    }

    static Finding unresolved(String reason) {
        return new Finding(Verdict.UNREACHABLE, reason, "Check the spelling and DNS. Behind a proxy, give --proxy.");
    }

    static Finding endpoint(List<Evidence> all) {
        // A machine with no IPv6 route reaches no IPv6 address, and nor would the client use one.
        Set<Class<?>> families = all.stream()
                .filter(seen -> !seen.small.is(Reason.Kind.NOT_CONNECTED))
                .map(Judge::family)
                .collect(Collectors.toSet());
        List<Evidence> counted = all.stream()
                .filter(seen -> families.isEmpty() || families.contains(family(seen)))
                .toList();
        Map<Verdict, List<Evidence>> byVerdict = new EnumMap<>(Verdict.class);
        counted.forEach(seen -> byVerdict
                .computeIfAbsent(address(seen).verdict(), verdict -> new ArrayList<>())
                .add(seen));
        Finding worst = address(byVerdict.values().iterator().next().get(0));
        String leftOut = counted.size() == all.size()
                ? ""
                : " Left out, since no address of that IP version connects: "
                        + addresses(all.stream()
                                .filter(seen -> !counted.contains(seen))
                                .toList()) + ".";
        if (byVerdict.size() == 1) {
            return new Finding(worst.verdict(), worst.reason() + leftOut, worst.remedy());
        }
        String split = byVerdict.entrySet().stream()
                .map(entry -> addresses(entry.getValue()) + ": " + entry.getKey().label)
                .collect(Collectors.joining("; ", "The addresses differ (", "). "));
        boolean partlyUpgraded = byVerdict.containsKey(Verdict.POST_QUANTUM)
                && (worst.verdict() == Verdict.CLASSICAL_ONLY || worst.verdict() == Verdict.NO_TLS_1_3);
        String reason = split + worst.reason() + leftOut;
        return partlyUpgraded
                ? new Finding(Verdict.MIXED_FLEET, reason, FINISH_UPGRADE)
                : new Finding(worst.verdict(), reason, worst.remedy());
    }

    private static boolean lacksTls13(Evidence seen) {
        boolean fellBack = seen.versions.contains(TlsVersion.TLS_1_2) && !seen.small.refused();
        boolean saidSo = Stream.concat(Stream.of(seen.small), seen.samples.stream())
                .anyMatch(attempt -> attempt.is(Reason.Kind.OLD_VERSION));
        return !seen.versions.contains(TlsVersion.TLS_1_3) && (fellBack || saidSo);
    }

    private static Finding mixed(Evidence seen) {
        String reason = seen.secured().isEmpty() || seen.refusals().isEmpty()
                ? "The same offer of X25519MLKEM768 was refused on one connection and accepted on the next."
                : share(seen.refusals().size(), seen)
                        + (seen.question.hasDefaultPreference()
                                ? " reached a node that is not post-quantum. "
                                : " reached a node that the preference refuses. ")
                        + problem(seen.refusals().get(0));
        return new Finding(
                Verdict.MIXED_FLEET,
                reason,
                seen.question.isDefault() ? FINISH_UPGRADE : "Give every node the same TLS settings.");
    }

    private static String meanwhile(Evidence seen) {
        return seen.question.isDefault() ? MEANWHILE : "";
    }

    private static Finding refused(Evidence seen) {
        String key = seen.serverKey();
        return new Finding(
                Verdict.REFUSED,
                (seen.refusals().isEmpty()
                                ? "The server gives no answer to the offer."
                                : problem(seen.refusals().get(0)))
                        + " The preference accepts " + seen.question.preference() + "."
                        + (seen.groups.isEmpty() ? "" : " The server has the groups " + names(seen.groups) + ".")
                        + (key == null ? "" : " Its authentication is " + key + "."),
                "Give the server what the preference accepts, or choose another preference for this host.");
    }

    private static Finding largeHello(Evidence seen) {
        Attempt lost = seen.samples.get(0);
        if (seen.question.quic()) {
            return new Finding(
                    Verdict.LARGE_HELLO_DROPPED,
                    "UDP gets through, since a classical ClientHello, which fits in one datagram, was answered. The hybrid one "
                            + "spans two, and twice its handshake did not go on, so the second is being lost.",
                    "Update the firewall or load balancer that reads QUIC's first packets on this path, or exempt this host.");
        }
        StringBuilder reason = new StringBuilder("The " + seen.question.client() + "'s ClientHello (" + lost.engine()
                + ", "
                + lost.helloBytes() + " bytes) twice got no answer, but a classical one of " + seen.small.helloBytes()
                + " bytes did.");
        String stopgap = "";
        for (Attempt other : seen.otherHellos) {
            reason.append(" The hybrid one of " + other.engine() + " (" + other.helloBytes() + " bytes) got "
                    + (other.answered() ? "an" : "no") + " answer.");
            if (other.secured() && stopgap.isEmpty()) {
                stopgap = " Until then engine(TlsEngine." + other.engine() + ") with sessionResumption(false) gets "
                        + "through; a session ticket would make its ClientHello larger.";
            }
        }
        return new Finding(
                Verdict.LARGE_HELLO_DROPPED,
                reason.toString(),
                "Update the firewall or proxy that inspects TLS on this path, or exempt this host; also check the "
                        + "path's MTU." + stopgap);
    }

    private static Finding classical(Evidence seen) {
        String answer = seen.refusals().isEmpty()
                ? "The server gives no answer to an offer of post-quantum groups alone."
                : problem(seen.refusals().get(0));
        List<NamedGroup> unused =
                seen.groups.stream().filter(NamedGroup::postQuantum).toList();
        if (unused.isEmpty()) {
            return new Finding(
                    Verdict.CLASSICAL_ONLY,
                    answer + " It accepted no post-quantum group.",
                    "Enable X25519MLKEM768 on the server, or on the proxy that ends TLS for it." + meanwhile(seen));
        }
        if (seen.question.quic()) {
            return new Finding(
                    Verdict.CLASSICAL_ONLY,
                    answer + " Yet it accepts " + names(unused) + ".",
                    "Enable X25519MLKEM768 on the server, or probe with --preference " + unused.get(0) + ".");
        }
        NamedGroup best = unused.get(0);
        TlsEngine able = seen.servedBy.get(best);
        return new Finding(
                Verdict.CLASSICAL_ONLY,
                answer + " Yet it accepts " + names(unused) + " from a client that offers nothing else.",
                "Put X25519MLKEM768 first in the server's groups. Or give the client engine(TlsEngine." + able + ")"
                        + (CipherPreference.requirePostQuantum().groups().contains(best)
                                ? ", which offers post-quantum groups only."
                                : " and a CipherPreference with " + best + ", which is in no preset."));
    }

    /** Most of the client's advice is to run this command, or names options that it does not have. */
    private static String problem(Attempt attempt) {
        Reason failure = attempt.failure();
        if (failure == null) {
            return "";
        }
        return Character.toUpperCase(failure.what().charAt(0))
                + failure.what().substring(1)
                + switch (failure.kind()) {
                    case UNTRUSTED ->
                        ". If that CA is yours, name it with --ca here, and with trustedCertificates(...) in the client.";
                    case WRONG_NAME, OUT_OF_DATE -> ". " + failure.advice() + ".";
                    default -> ".";
                };
    }

    private static Class<?> family(Evidence seen) {
        return seen.destination.address().getAddress().getClass();
    }

    private static String share(int count, Evidence seen) {
        return count + " of the " + seen.question.client() + "'s " + seen.samples.size() + " handshakes";
    }

    private static String addresses(List<Evidence> some) {
        return some.stream().map(Evidence::address).collect(Collectors.joining(", "));
    }

    static String names(Collection<?> values) {
        return values.stream().map(Object::toString).collect(Collectors.joining(", "));
    }
}
