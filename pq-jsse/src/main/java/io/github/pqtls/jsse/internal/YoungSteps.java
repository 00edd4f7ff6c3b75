package io.github.pqtls.jsse.internal;

import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.restore.YoungThreads;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.SSLException;

/**
 * Runs the steps that draw a key on a young thread. The caller's own may be older than a snapshot, and its random
 * generator the same in every clone. As an executor it brings the managers back to the caller's thread, with its locks.
 */
final class YoungSteps implements Executor {
    private static final YoungThreads YOUNG = new YoungThreads();

    interface Step {
        void run() throws SSLException;
    }

    private final BlockingQueue<Runnable> errands = new LinkedBlockingQueue<>();
    private volatile boolean away;

    void run(Step step) throws SSLException {
        CompletableFuture<Boolean> result = new CompletableFuture<>();
        away = true;
        YOUNG.execute(() -> {
            try {
                step.run();
                result.complete(true);
            } catch (Throwable failure) {
                result.completeExceptionally(failure);
            }
            errands.add(() -> away = false);
        });
        boolean interrupted = false;
        while (away) {
            try {
                errands.take().run();
            } catch (InterruptedException e) {
                // The step is brief, and holds the engine.
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        try {
            result.join();
        } catch (CompletionException e) {
            IOException failure = Failures.asIo(Failures.unwrap(e));
            throw failure instanceof SSLException ssl ? ssl : new SSLException(failure);
        }
    }

    @Override
    public void execute(Runnable errand) {
        if (away) {
            errands.add(errand);
        } else {
            errand.run();
        }
    }
}
