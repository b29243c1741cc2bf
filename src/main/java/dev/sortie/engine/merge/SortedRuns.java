package dev.sortie.engine.merge;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.engine.run.RunSlice;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.record.frame.SortPosition;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.IOException;
import java.util.List;

/** Runs that are being read, wherever they lie. One thread at a time. */
public interface SortedRuns extends AutoCloseable {
    List<Run> runs();

    /** The memory of the request that reads them. */
    MemoryReservation reservation();

    default List<RunSlice> wholeRuns() {
        return runs().stream().map(Run::whole).toList();
    }

    /** The place of a run's record, counted from 0, or else the place before that record's group. */
    SortPosition positionOf(Run run, long record, boolean beforeGroup);

    /** For each slice, the mark after the frames that precede the place, which is known to lie within it. */
    List<RunOffset> locate(SortPosition position, List<RunSlice> slices);

    /** Merges the slices, and delivers a selection of their frames. */
    void merge(List<RunSlice> slices, LimitSpec limitSpec, FrameSink sink) throws IOException;

    @Override
    void close();
}
