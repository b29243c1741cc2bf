package dev.sortie.engine.merge;

import static java.util.Objects.requireNonNullElseGet;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.engine.run.RunSlice;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.record.frame.SortPosition;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Open runs, local or on other replicas. Not thread-safe. */
public interface SortedRuns extends AutoCloseable {
    List<Run> runs();

    /** The memory of the request that reads them. */
    MemoryReservation reservation();

    default List<RunSlice> wholeRuns() {
        return runs().stream().map(Run::whole).toList();
    }

    /** The sort position of a run's zero-based {@code record}, or of the start of its group if {@code beforeGroup}. */
    SortPosition positionOf(Run run, long record, boolean beforeGroup);

    /** For each slice, the offset of its first frame {@code >= position}. That offset must lie within the slice. */
    List<RunOffset> locate(SortPosition position, List<RunSlice> slices);

    /** Like {@link #locate}, but it reads no run whose least and greatest keys give the answer. */
    default List<RunOffset> seek(SortPosition position, List<RunSlice> slices) {
        Map<Run, RunOffset> edges = new HashMap<>();
        slices.forEach(slice -> edges.compute(slice.run(), (run, _) -> run.edgeAt(position)));
        List<RunSlice> open =
                slices.stream().filter(slice -> !edges.containsKey(slice.run())).toList();
        Iterator<RunOffset> found = locate(position, open).iterator();
        return slices.stream()
                .map(slice -> requireNonNullElseGet(edges.get(slice.run()), found::next))
                .toList();
    }

    /** Merges the slices, and writes the frames that {@code limitSpec} selects to {@code sink}. */
    void merge(List<RunSlice> slices, LimitSpec limitSpec, FrameSink sink) throws IOException;

    @Override
    void close();
}
