package dev.sortie.merge;

import dev.sortie.lane.Selection;
import dev.sortie.lane.Sink;
import dev.sortie.memory.Lease;
import dev.sortie.store.Mark;
import dev.sortie.store.Place;
import dev.sortie.store.Run;
import dev.sortie.store.Slice;
import java.io.IOException;
import java.util.List;

/** Runs that are being read, wherever they lie. One thread at a time. */
public interface SortedRuns extends AutoCloseable {
    List<Run> runs();

    /** The memory of the request that reads them. */
    Lease lease();

    default List<Slice> wholeRuns() {
        return runs().stream().map(Run::whole).toList();
    }

    /** The place of a run's record, counted from 0, or else the place before that record's group. */
    Place placeOf(Run run, long record, boolean beforeGroup);

    /** For each slice, the mark after the frames that precede the place, which is known to lie within it. */
    List<Mark> locate(Place place, List<Slice> slices);

    /** Merges the slices, and delivers a selection of their frames. */
    void merge(List<Slice> slices, Selection selection, Sink sink) throws IOException;

    @Override
    void close();
}
