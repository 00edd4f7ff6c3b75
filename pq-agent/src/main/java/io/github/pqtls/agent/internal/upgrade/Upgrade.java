package io.github.pqtls.agent.internal.upgrade;

import io.github.pqtls.agent.internal.hook.Internals;
import io.github.pqtls.internal.policy.AgentPolicy;
import io.github.pqtls.internal.text.Warnings;
import io.github.pqtls.internal.tls.JdkTls;
import java.lang.instrument.Instrumentation;
import java.security.Provider;
import java.security.Security;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Keeps our provider just ahead of SunJSSE, for as long as that is the JVM's TLS. It runs whenever an SSLContext is asked for. */
public final class Upgrade implements Runnable {
    private final AgentPolicy policy;
    private final Instrumentation instrumentation;
    private final AtomicBoolean warm = new AtomicBoolean();
    private volatile boolean on;
    private boolean opened;
    private boolean told;

    public Upgrade(AgentPolicy policy, Instrumentation instrumentation) {
        this.policy = policy;
        this.instrumentation = instrumentation;
    }

    public void turnOn() {
        if (!on && !JdkTls.hasMlKem()) {
            instrumentation.addTransformer(new NoLogging());
            on = true;
            policy.upgradeIs(AgentPolicy.Upgrade.ON);
        }
    }

    @Override
    public void run() {
        if (on) {
            if (!warm.getAndSet(true)) {
                WarmUp.start();
            }
            // Loaded outside our lock, since a provider may ask for an SSLContext as it starts.
            var unused = Security.getProviders();
            takePlace();
        }
    }

    private synchronized void takePlace() {
        List<Provider> all = List.of(Security.getProviders());
        Provider tls = all.stream()
                .filter(provider -> !(provider instanceof UpgradeProvider))
                .filter(provider -> provider.getService("SSLContext", "TLS") != null)
                .findFirst()
                .orElse(all.get(0));
        // SunJSSE would then use a certified module, which our key exchange would go round.
        Provider chosen = all.get(0).getName().contains("FIPS") ? all.get(0) : tls;
        boolean ofTheJdk = chosen.getName().equals("SunJSSE");
        policy.upgradeIs(ofTheJdk ? AgentPolicy.Upgrade.ON : AgentPolicy.Upgrade.GAVE_WAY);
        open();
        int place = all.indexOf(tls);
        if (ofTheJdk && all.subList(0, place).stream().noneMatch(UpgradeProvider.class::isInstance)) {
            Security.removeProvider(UpgradeProvider.NAME);
            Security.insertProviderAt(new UpgradeProvider(tls, policy), place + 1);
        } else if (!ofTheJdk) {
            Security.removeProvider(UpgradeProvider.NAME);
            if (!told) {
                told = true;
                Warnings.log(
                        Upgrade.class,
                        "The application has put the security provider " + chosen.getName()
                                + " first, so the upgrade leaves its TLS alone. Its connections are still watched.");
            }
        }
    }

    private void open() {
        if (!opened) {
            try {
                Internals.openTls(instrumentation);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
            opened = true;
        }
    }
}
