package dev.sortie.job.model;

import dev.sortie.io.store.StagedFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file of an output that has yet to be published, or one task's range of it.
 *
 * @param crc32c of the bytes as they are stored; 0 unless the file is one of a directory
 * @param first the value of each key in its first record, as {@code last} in its last; empty if that is not known
 */
public record WrittenFile(
        StagedFile staged, long records, long crc32c, List<@Nullable String> first, List<@Nullable String> last) {}
