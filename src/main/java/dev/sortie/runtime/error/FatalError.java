package dev.sortie.runtime.error;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends a process that can no longer serve, so that whatever supervises it starts another. */
public final class FatalError {
    private static final Logger LOG = LoggerFactory.getLogger(FatalError.class);

    private FatalError() {}

    /**
     * Logs the reason, and halts with status 1 even if that fails. No shutdown hook runs, as one might wait for the very
     * thing that has failed. What was acknowledged is already on disk.
     */
    public static void exit(String reason, @Nullable Throwable cause) {
        try {
            // A pending interrupt could cut the logging or the halt short.
            Thread.interrupted();
            LOG.error(reason, cause);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
