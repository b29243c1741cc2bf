package dev.sortie.job.catalog;

import dev.sortie.job.model.Execution;
import dev.sortie.job.model.Manifest;
import dev.sortie.record.format.Layout;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A piece of a snapshot of the catalog, small enough for one message. Only the first has a {@code head}. */
public record Chunk(@Nullable Head head, List<Manifest> jobs) {
    /** The approximate size of a chunk as JSON, in bytes. */
    private static final int SIZE = 512 << 10;

    /** All of the state but the jobs. {@code imported} is null until the catalog is open. */
    public record Head(
            long appliedIndex,
            long replicasVersion,
            List<Session> sessions,
            @Nullable List<String> imported) {}

    /** Splits jobs into lists that each fit a message. */
    public static List<List<Manifest>> split(Collection<Manifest> jobs) {
        List<List<Manifest>> lists = new ArrayList<>();
        long size = SIZE;
        for (Manifest job : jobs) {
            if (size >= SIZE) {
                lists.add(new ArrayList<>());
                size = 0;
            }
            lists.getLast().add(job);
            size += estimateSize(job);
        }
        return lists;
    }

    private static long estimateSize(Manifest job) {
        Layout layout = job.layout();
        Execution execution = job.execution();
        long files = execution == null
                ? 0
                : execution.files().size()
                        + execution.sorts().size()
                        + execution.writtenFiles().size();
        return 1000
                + 300 * files
                + 200L * job.contents().runs().size()
                + 2L * job.contents().keptLength()
                + (layout == null ? 0 : 3L * layout.header().text().length());
    }
}
