package dev.sortie.runtime.error;

import org.jspecify.annotations.Nullable;

/** Stops a replica that can no longer serve. In production this is {@link FatalError#exit}. */
@FunctionalInterface
public interface FatalHandler {
    void exit(String reason, @Nullable Throwable cause);
}
