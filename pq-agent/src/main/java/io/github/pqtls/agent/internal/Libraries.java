package io.github.pqtls.agent.internal;

import io.github.pqtls.agent.internal.hook.Watch;
import io.github.pqtls.agent.internal.upgrade.Upgrade;
import io.github.pqtls.internal.evidence.AgentRecord;
import io.github.pqtls.internal.evidence.ProcessRecord;
import java.util.Map;
import java.util.function.BiFunction;

/** Answers the calls of our libraries in the application. Their end is io.github.pqtls.internal.agent.Agent. */
record Libraries(ProcessRecord record, Settings settings, Watch watch, Upgrade upgrade)
        implements BiFunction<String, Object[], Object> {
    @Override
    @SuppressWarnings("unchecked")
    public Object apply(String operation, Object[] arguments) {
        switch (operation) {
            case "settings" -> {
                settings.replace((Map<String, String>) arguments[0], (Boolean) arguments[1]);
                settings.check(watch);
            }
            case "upgrade" -> upgrade.turnOn();
            case "claim" -> watch.claims.add((byte[]) arguments[0]);
            case "snapshot" -> {
                return AgentRecord.serve(record, operation, arguments);
            }
            default -> {
                try {
                    settings.takeEffect();
                    return AgentRecord.serve(record, operation, arguments);
                } catch (RuntimeException | LinkageError e) {
                    // The library enforces its own preference, so only the count is lost.
                    watch.doubt(e);
                }
            }
        }
        return false;
    }
}
