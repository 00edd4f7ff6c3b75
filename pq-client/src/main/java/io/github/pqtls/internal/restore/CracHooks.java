package io.github.pqtls.internal.restore;

import org.crac.Context;
import org.crac.Core;
import org.crac.Resource;

/** Passes on the announcements of org.crac, which may be absent. */
final class CracHooks implements Resource {
    /** The context holds it only weakly. */
    static final CracHooks INSTANCE = new CracHooks();

    private CracHooks() {}

    static void register() {
        Core.getGlobalContext().register(INSTANCE);
    }

    @Override
    public void beforeCheckpoint(Context<? extends Resource> context) {
        Restores.beforeCheckpoint();
    }

    @Override
    public void afterRestore(Context<? extends Resource> context) {
        Restores.afterRestore();
    }
}
