package io.github.pqtls.agent.internal.upgrade;

import java.math.BigInteger;
import java.security.AlgorithmConstraints;
import java.security.AlgorithmParameters;
import java.security.CryptoPrimitive;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.ECParameterSpec;
import java.security.spec.ECPublicKeySpec;
import java.security.spec.NamedParameterSpec;
import java.security.spec.XECPublicKeySpec;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.spec.DHPublicKeySpec;
import javax.net.ssl.SSLParameters;
import org.bouncycastle.tls.NamedGroup;
import org.bouncycastle.tls.TlsDHUtils;
import org.bouncycastle.tls.crypto.DHGroup;
import org.jspecify.annotations.Nullable;

/** What the algorithm constraints say of key exchanges, beyond what shows in the JDK's ClientHello. */
final class Groups {
    private static final Set<CryptoPrimitive> AGREEING = Set.of(CryptoPrimitive.KEY_AGREEMENT);
    private static final int MOST_DH_BITS = 8192;

    /** Null unless the application has set some. */
    private final @Nullable AlgorithmConstraints own;

    Groups(SSLParameters parameters) {
        AlgorithmConstraints set = parameters.getAlgorithmConstraints();
        this.own = JdkHello.JVM_RULES.equals(set) ? null : set;
    }

    /** A rule against a curve holds for the hybrid on that curve too. */
    boolean permitsHybrid(io.github.pqtls.NamedGroup hybrid) {
        int group = hybrid.codePoint();
        IntStream parts = NamedGroup.refersToASpecificHybrid(group)
                ? IntStream.of(NamedGroup.getHybridFirst(group), NamedGroup.getHybridSecond(group))
                : IntStream.empty();
        return permitsName(hybrid.ianaName())
                && parts.filter(NamedGroup::refersToASpecificCurve)
                        .allMatch(curve -> permitsName(NamedGroup.getName(curve)) && permitsKeysOf(curve));
    }

    /** The JDK asks about the server's key once it has it. We ask beforehand, about the group's generator. */
    boolean permitsKeysOf(int group) {
        try {
            return own == null || own.permits(AGREEING, generatorOf(group));
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    /** In TLS 1.2 a server may bring a group of its own. */
    boolean permits(DHGroup group) {
        try {
            PublicKey key = generatorOf(group);
            return group.getP().bitLength() <= MOST_DH_BITS && rules().allMatch(rules -> rules.permits(AGREEING, key));
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    private boolean permitsName(String name) {
        return rules().allMatch(rules -> rules.permits(AGREEING, name, null));
    }

    private Stream<AlgorithmConstraints> rules() {
        return Stream.concat(Stream.of(JdkHello.JVM_RULES), Stream.ofNullable(own));
    }

    private static PublicKey generatorOf(int group) throws GeneralSecurityException {
        if (NamedGroup.refersToASpecificFiniteField(group)) {
            return generatorOf(TlsDHUtils.getNamedDHGroup(group));
        }
        String name = NamedGroup.getName(group);
        if (NamedGroup.refersToAnXDHCurve(group)) {
            BigInteger u = BigInteger.valueOf(group == NamedGroup.x25519 ? 9 : 5);
            return KeyFactory.getInstance("XDH").generatePublic(new XECPublicKeySpec(new NamedParameterSpec(name), u));
        }
        AlgorithmParameters curve = AlgorithmParameters.getInstance("EC");
        curve.init(new ECGenParameterSpec(name));
        ECParameterSpec spec = curve.getParameterSpec(ECParameterSpec.class);
        return KeyFactory.getInstance("EC").generatePublic(new ECPublicKeySpec(spec.getGenerator(), spec));
    }

    private static PublicKey generatorOf(DHGroup group) throws GeneralSecurityException {
        return KeyFactory.getInstance("DiffieHellman")
                .generatePublic(new DHPublicKeySpec(group.getG(), group.getP(), group.getG()));
    }
}
