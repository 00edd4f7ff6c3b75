package io.github.pqtls.agent.internal.hook;

import io.github.pqtls.agent.internal.watch.Claims;
import io.github.pqtls.agent.internal.watch.Conversation;
import io.github.pqtls.internal.policy.AgentPolicy;
import io.github.pqtls.internal.policy.Peer;
import io.github.pqtls.internal.policy.RefusalException;
import io.github.pqtls.internal.text.Warnings;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What all hooks share: the policy, and what becomes of a fault. */
public final class Watch {
    public final Claims claims = new Claims();
    final AgentPolicy policy;
    final Crt crt = new Crt(this);
    private final Runnable startEvidence;
    private final AtomicBoolean toldOfManager = new AtomicBoolean();
    private volatile @Nullable String unhooked;
    private volatile @Nullable Throwable unrecorded;

    public Watch(AgentPolicy policy, Runnable startEvidence) {
        this.policy = policy;
        this.startEvidence = startEvidence;
    }

    Peer peer(InetSocketAddress address, String library) {
        startEvidence.run();
        return Peer.of(address, library);
    }

    Tap tap(InetSocketAddress address, String library) {
        return new Tap(new Conversation(peer(address, library), policy, claims));
    }

    /** The first place where a hook is missing, as a sentence. */
    public @Nullable String unhooked() {
        return unhooked;
    }

    public void unhooked(String where, String why) {
        String reason =
                "The agent cannot see the connections of " + where + " (" + why + "). A newer pq-agent may be able to.";
        unhooked = unhooked == null ? reason : unhooked;
        policy.doubt(reason);
    }

    /** It names the place and not the message, which could hold the application's bytes. */
    public void doubt(Throwable fault) {
        try {
            if (fault instanceof SecurityException && !toldOfManager.getAndSet(true)) {
                // It may keep the evidence from being written, too.
                Warnings.log(
                        Watch.class, "A security manager keeps the agent from watching and upgrading connections.");
            }
            StackTraceElement[] stack = fault.getStackTrace();
            startEvidence.run();
            policy.doubt("The agent had a fault (" + fault.getClass().getName()
                    + (stack.length == 0 ? "" : " at " + stack[0]) + "), and may have missed a connection.");
        } catch (Throwable again) {
            // With no memory or stack left, the housekeeper has to write it down.
            unrecorded = fault;
        }
    }

    public void recordLateDoubt() {
        Throwable fault = unrecorded;
        if (fault != null) {
            unrecorded = null;
            doubt(fault);
        }
    }

    /** Passes a refusal on. Anything else is a fault of the agent's, which fails the call only under "refuse". */
    void failed(Throwable failure) throws RefusalException {
        if (failure instanceof RefusalException refusal) {
            throw refusal;
        }
        doubt(failure);
        if (policy.refuses()) {
            RefusalException refusal = new RefusalException("The pq-tls agent had a fault, and ended this connection"
                    + " because it could not check it. With pqtls.guard=warn it would go on unchecked.");
            refusal.initCause(failure);
            throw refusal;
        }
    }
}
