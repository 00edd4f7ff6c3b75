package io.github.pqtls.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.pqtls.TlsEngine;
import java.lang.reflect.Method;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Skips each case on the JDK engine where this JDK has no ML-KEM. CI runs them on one that has. */
public final class ThisJdk implements InvocationInterceptor {
    public static final boolean HAS_HYBRID = hasHybrid();

    /** Asked of the JDK itself, so that it checks the engine's list of versions. */
    private static boolean hasHybrid() {
        try {
            Object groups = SSLParameters.class
                    .getMethod("getNamedGroups")
                    .invoke(SSLContext.getDefault().getDefaultSSLParameters());
            return List.of((String[]) groups).contains("X25519MLKEM768");
        } catch (ReflectiveOperationException | NoSuchAlgorithmException e) {
            return false;
        }
    }

    /** The engines that are post-quantum here. */
    public static List<TlsEngine> engines() {
        return Stream.of(TlsEngine.values())
                .filter(engine -> HAS_HYBRID || engine != TlsEngine.JDK)
                .toList();
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> test, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        boolean onTheJdk = call.getArguments().stream()
                .anyMatch(argument ->
                        argument instanceof Enum<?> value && value.name().startsWith("JDK"));
        assumeTrue(HAS_HYBRID || !onTheJdk, "This JDK's TLS has no ML-KEM.");
        test.proceed();
    }
}
