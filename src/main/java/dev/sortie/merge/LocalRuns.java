package dev.sortie.merge;

import static java.util.Objects.requireNonNull;

import dev.sortie.lane.Delivery;
import dev.sortie.lane.Selection;
import dev.sortie.lane.Sink;
import dev.sortie.memory.Lease;
import dev.sortie.memory.Region;
import dev.sortie.store.FrameSource;
import dev.sortie.store.Mark;
import dev.sortie.store.Place;
import dev.sortie.store.Run;
import dev.sortie.store.RunReader;
import dev.sortie.store.Slice;
import dev.sortie.store.Storage;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs on this replica's disk. It holds them open, so they stay readable if they are deleted meanwhile. */
public final class LocalRuns implements SortedRuns {
    private final List<Run> runs;
    private final Map<Run, RunReader> readers = new HashMap<>();
    private final Lease lease;
    private final int lanes;
    private final Runnable onClose;

    public LocalRuns(Storage storage, List<Run> runs, Lease lease, int lanes, Runnable onClose) {
        this.onClose = onClose;
        this.runs = List.copyOf(runs);
        this.lease = lease;
        this.lanes = lanes;
        try {
            runs.forEach(run -> readers.put(run, new RunReader(storage, run)));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public List<Run> runs() {
        return runs;
    }

    @Override
    public Lease lease() {
        return lease;
    }

    @Override
    public Place placeOf(Run run, long record, boolean beforeGroup) {
        try (Region room = lease.allocate(run.largestBlock())) {
            long frame = reader(run).readFrame(record, room);
            return beforeGroup ? Place.beforeGroup(room, frame) : Place.of(room, frame);
        }
    }

    @Override
    public List<Mark> locate(Place place, List<Slice> slices) {
        try (Region room =
                lease.allocate(runs.stream().mapToInt(Run::largestBlock).max().orElse(0))) {
            return slices.stream()
                    .map(slice -> reader(slice.run()).locate(place, slice.from(), slice.to(), room))
                    .toList();
        }
    }

    @Override
    public void merge(List<Slice> slices, Selection selection, Sink sink) throws IOException {
        merge(slices, List.of(), new Delivery(sink, selection));
    }

    /** Merges the slices with frames from elsewhere. */
    public void merge(List<Slice> slices, List<FrameSource> others, Delivery delivery) throws IOException {
        List<FrameSource> sources = slices.stream()
                .filter(slice -> slice.extent().records() > 0)
                .map(slice -> reader(slice.run()).frames(slice.from(), slice.to()))
                .toList();
        boolean small = others.isEmpty()
                && slices.stream()
                        .allMatch(
                                slice -> slice.extent().offset() <= slice.run().largestBlock());
        Merge.run(Stream.concat(sources.stream(), others.stream()).toList(), delivery, lease, small ? 1 : lanes);
    }

    private RunReader reader(Run run) {
        return requireNonNull(readers.get(run));
    }

    @Override
    public void close() {
        readers.values().forEach(RunReader::close);
        onClose.run();
    }
}
