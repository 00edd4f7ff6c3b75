package io.github.pqtls.cli.probe;

import io.github.pqtls.Authentication;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.tls.Certificates;
import io.netty.util.NetUtil;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the handshakes with one address showed. One thread fills it, and others then only read it. */
final class Evidence {
    final Route destination;
    final Question question;
    final Set<TlsVersion> versions = EnumSet.noneOf(TlsVersion.class);
    final Set<NamedGroup> groups = EnumSet.noneOf(NamedGroup.class);
    /** An engine that got each of those groups. */
    final Map<NamedGroup, TlsEngine> servedBy = new EnumMap<>(NamedGroup.class);
    /** Groups that were neither accepted nor refused. */
    final Set<NamedGroup> untested = EnumSet.allOf(NamedGroup.class);
    /** The default client's handshakes. */
    final List<Attempt> samples = new ArrayList<>();
    /** Other engines' hybrid handshakes, tried when the default client's got no answer. */
    final List<Attempt> otherHellos = new ArrayList<>();

    /** The first handshake, whose ClientHello is classical and so small. */
    final Attempt small;

    @Nullable
    X509Certificate certificate;

    /** Of the handshake that showed that certificate. */
    Authentication authentication = Authentication.UNKNOWN;

    @Nullable
    Attempt badCertificate;

    @Nullable
    Boolean resumes;

    /** The engine that made the samples, if the default client's first was refused. */
    @Nullable
    TlsEngine standIn;

    /** Whether the default client's ClientHello twice got no answer. */
    boolean defaultUnanswered;
    /** Whether one as large was answered when it also offered classical groups. */
    boolean largeAnswered;
    /** Whether the same offer of a hybrid was both refused and accepted. */
    boolean hybridVaries;

    Evidence(Route destination, Question question, Attempt small) {
        this.question = question;
        this.destination = destination;
        this.small = small;
    }

    /** For another offer than the preference's. A server with two certificates may answer it with one that the client never sees. */
    Attempt noteAside(Attempt attempt) {
        return (question.requiresMlDsa() && attempt.badCertificate()) ? attempt : note(attempt);
    }

    Attempt note(Attempt attempt) {
        Handshake handshake = attempt.handshake();
        if (handshake != null) {
            versions.add(handshake.tlsVersion());
            groups.add(handshake.group());
            servedBy.putIfAbsent(handshake.group(), handshake.engine());
            untested.remove(handshake.group());
        }
        if (attempt.badCertificate()) {
            badCertificate = attempt;
        }
        if (attempt.certificate() != null && (authentication == Authentication.UNKNOWN || attempt.badCertificate())) {
            certificate = attempt.certificate();
            authentication = handshake == null ? Authentication.UNKNOWN : handshake.authentication();
        }
        return attempt;
    }

    String address() {
        return NetUtil.toAddressString(destination.address().getAddress());
    }

    /** The default client's successful handshakes, the fastest first. */
    List<Handshake> secured() {
        return samples.stream()
                .map(Attempt::handshake)
                .filter(Objects::nonNull)
                .sorted(Comparator.comparing(Handshake::duration))
                .toList();
    }

    @Nullable
    Handshake median() {
        List<Handshake> secured = secured();
        return secured.isEmpty() ? null : secured.get((secured.size() - 1) / 2);
    }

    List<NamedGroup> sampledGroups() {
        return secured().stream().map(Handshake::group).distinct().toList();
    }

    /** Whether any sample met a HelloRetryRequest. Null if none was secured, or over QUIC, which does not tell. */
    @Nullable
    Boolean helloRetried() {
        List<Handshake> secured = secured();
        return (secured.isEmpty() || question.quic()) ? null : secured.stream().anyMatch(Handshake::helloRetryRequest);
    }

    List<Attempt> refusals() {
        return samples.stream().filter(Attempt::refused).toList();
    }

    List<Attempt> faults() {
        return samples.stream()
                .filter(sample -> !sample.secured() && !sample.refused())
                .toList();
    }

    /** Such as "ML-DSA-87, post-quantum". The CRT hides it, and then another engine's handshake tells. */
    @Nullable
    String serverKey() {
        Handshake typical = median();
        boolean shown = typical != null && typical.authentication() != Authentication.UNKNOWN;
        String key = typical != null && shown
                ? typical.serverKey()
                : certificate == null ? null : Certificates.keyName(certificate);
        Authentication how = typical != null && shown ? typical.authentication() : authentication;
        return how == Authentication.UNKNOWN
                ? key
                : key + (how == Authentication.POST_QUANTUM ? ", post-quantum" : ", classical");
    }

    boolean mixed() {
        return (hybridVaries && question.preference().requiresPostQuantum())
                || (!secured().isEmpty() && !refusals().isEmpty());
    }
}
