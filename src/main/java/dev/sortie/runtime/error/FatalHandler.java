package dev.sortie.runtime.error;

import org.jspecify.annotations.Nullable;

/** Ends a replica that can no longer serve. */
@FunctionalInterface
public interface FatalHandler {
    void exit(String reason, @Nullable Throwable cause);
}
