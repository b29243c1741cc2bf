package dev.sortie.io.store;

import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A directory on a volume, or a prefix in a bucket. No path leads out of it. Thread-safe. */
public interface Store extends FileSource, AutoCloseable {
    /** What messages call a path of this store, such as {@code lake/raw/a.csv}. */
    String nameOf(String path);

    /** The file at {@code path}, or null if there is none. */
    @Nullable
    FileInfo find(String path);

    /**
     * Up to {@code limit} of the files and directories directly in {@code directory}, in {@link FileInfo#PATH_ORDER}.
     * A directory that does not exist has none.
     *
     * @param after the path after which to start; empty for the first page
     */
    List<FileInfo> list(String directory, String after, int limit);

    /** Passes each file that {@code glob} matches to {@code action}, in any order. The action may throw to stop. */
    void forEachMatch(Glob glob, Consumer<FileInfo> action);

    /** The place where {@code job} writes {@code target}: one file, or a directory of files. */
    Destination destination(String target, UUID job);

    @Override
    default void close() {}
}
