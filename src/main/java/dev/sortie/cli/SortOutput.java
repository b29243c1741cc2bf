package dev.sortie.cli;

import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.Sorter;
import dev.sortie.job.output.TransferBuffer;
import dev.sortie.record.format.Layout;
import java.io.IOException;

/** Where a local sort puts its result. */
interface SortOutput {
    /** Whether {@link #write} needs a buffer for its uploads. */
    default boolean isRemote() {
        return false;
    }

    /** Refuses, before the sort, an input that cannot be written here. */
    default void check(Layout layout) {}

    void write(Sorter sort, Layout layout, EngineSettings settings, TransferBuffer transfer, Progress progress)
            throws IOException;
}
