package dev.sortie.engine.merge;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.limit.ResultWriter;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.engine.run.RunReader;
import dev.sortie.engine.run.RunSlice;
import dev.sortie.engine.storage.Storage;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.record.frame.FrameSource;
import dev.sortie.record.frame.SortPosition;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs on this replica's disk. Their files are held open, so they stay readable even if they are deleted. */
public final class LocalRuns implements SortedRuns {
    private final List<Run> runs;
    private final Map<Run, RunReader> readers = new HashMap<>();
    private final MemoryReservation reservation;
    private final int workers;
    private final Runnable onClose;

    public LocalRuns(Storage storage, List<Run> runs, MemoryReservation reservation, int workers, Runnable onClose) {
        this.onClose = onClose;
        this.runs = List.copyOf(runs);
        this.reservation = reservation;
        this.workers = workers;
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
    public MemoryReservation reservation() {
        return reservation;
    }

    @Override
    public SortPosition positionOf(Run run, long record, boolean beforeGroup) {
        try (NativeBuffer room = reservation.allocate(run.largestBlock())) {
            long frame = reader(run).readFrame(record, room);
            return beforeGroup ? SortPosition.beforeGroup(room, frame) : SortPosition.of(room, frame);
        }
    }

    @Override
    public List<RunOffset> locate(SortPosition position, List<RunSlice> slices) {
        try (NativeBuffer room = reservation.allocate(Run.largestBlockOf(runs))) {
            return slices.stream()
                    .map(slice -> reader(slice.run()).locate(position, slice.from(), slice.to(), room))
                    .toList();
        }
    }

    @Override
    public void merge(List<RunSlice> slices, LimitSpec limitSpec, FrameSink sink) throws IOException {
        merge(slices, List.of(), new ResultWriter(sink, limitSpec));
    }

    /** Merges local slices with {@code others}, such as streams from other replicas. */
    public void merge(List<RunSlice> slices, List<FrameSource> others, ResultWriter writer) throws IOException {
        List<FrameSource> sources = slices.stream()
                .filter(slice -> slice.extent().records() > 0)
                .map(slice -> reader(slice.run()).frames(slice.from(), slice.to()))
                .toList();
        boolean small = others.stream().allMatch(FrameSource::isOneBlock)
                && slices.stream().allMatch(s -> s.extent().offset() <= s.run().largestBlock());
        List<FrameSource> all = Stream.concat(sources.stream(), others.stream()).toList();
        ParallelMerge.run(all, writer, reservation, small ? 1 : workers);
    }

    private RunReader reader(Run run) {
        return requireNonNull(readers.get(run));
    }

    @Override
    public void close() {
        readers.values().forEach(RunReader::close);
        readers.clear();
        onClose.run();
    }
}
