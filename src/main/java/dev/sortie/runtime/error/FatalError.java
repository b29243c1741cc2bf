package dev.sortie.runtime.error;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Halts a process that can no longer serve, so that its supervisor restarts it. */
public final class FatalError {
    private static final Logger LOG = LoggerFactory.getLogger(FatalError.class);

    private FatalError() {}

    /**
     * Logs the reason and halts with status 1, even if logging fails. Shutdown hooks are skipped, because one might wait
     * for the component that failed. All acknowledged data is already on disk.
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
