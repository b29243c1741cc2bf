package dev.sortie.engine;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.limit.ResultWriter;
import dev.sortie.engine.merge.LocalRuns;
import dev.sortie.engine.result.MergedResult;
import dev.sortie.engine.result.Result;
import dev.sortie.engine.result.SortedRecords;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.engine.sort.EvictableDelivery;
import dev.sortie.engine.sort.SortBuffer;
import dev.sortie.engine.sort.SortedBuffer;
import dev.sortie.record.format.BlockSource;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameCollector;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.record.reader.InputStats;
import dev.sortie.record.reader.RecordEncoder;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.metrics.Metrics;
import dev.sortie.runtime.metrics.Phase;
import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** A stable sort of one input: in memory if it fits, otherwise through runs. */
public final class ExternalSort implements Sorter {
    /** The buffer's capacity if the whole input fit in the sample, so that the large pooled mappings stay free. */
    private static final long SMALL_BUFFER = 64 << 20;

    private final Engine engine;
    private final EngineSettings settings;
    private final MemoryReservation reservation;
    private final RecordInput input;
    private final LimitSpec limitSpec;
    private final LimitSpec afterSecondSort;
    private final RunGenerator generator;
    private final Spiller spiller;
    private final LongConsumer progress;
    private final int workers;
    private final int chunkSize;
    private final RecordEncoder encoder;
    private @Nullable LocalRuns merging;
    private @Nullable ExternalSort secondSort;

    private UnsortedLines keptLines = UnsortedLines.NONE;

    /** {@code progress} is called often with the number of records read since its last call, and may throw to cancel. */
    public ExternalSort(Engine engine, RecordInput input, LimitSpec wanted, LongConsumer progress) {
        long knownLength = input.knownLength();
        this.input = input;
        this.engine = engine;
        this.settings = engine.settings();
        this.reservation = input.reservation();

        this.limitSpec = input.layout().groupOnlyKeys() > 0 ? wanted.unbounded() : wanted;
        this.afterSecondSort = wanted.ungrouped();
        this.progress = progress;
        boolean oneChunk = knownLength >= 0 && knownLength < settings.chunkSize();
        this.workers = oneChunk ? 1 : settings.workers();
        this.chunkSize = oneChunk ? (int) knownLength + 1 : settings.chunkSize();
        long largestFrame = RecordEncoder.maxFrameSize(settings.maxRecordSize());
        long largest = Math.max(settings.memory(), 2 * largestFrame);
        long capacity = Math.min(largest, knownLength < 0 ? SortBuffer.MAX_SIZE : SMALL_BUFFER);
        int blockSize = oneChunk ? chunkSize : chunkSize / 4 * 3;
        this.generator = new RunGenerator(
                engine,
                reservation,
                limitSpec,
                new RunGenerator.Sizes(capacity, chunkSize, blockSize, workers),
                this::reportProgress);
        this.spiller = generator.spiller();
        this.encoder = new RecordEncoder(reservation, blockSize, settings.maxRecordSize(), generator);
    }

    private synchronized void reportProgress(long records) {
        progress.accept(records);
    }

    /** Reads the whole input. {@code part} is its zero-based part number, which orders equal keys across parts. */
    public InputStats read(int part) throws IOException {
        startAt(part);
        return readNext(input.blocks(), input.layout(), part);
    }

    /**
     * Reads a further input into the same sort, and returns the totals so far. {@code nextLayout} must have the same
     * keys. Positions continue from the previous input, so the number of inputs is unlimited.
     *
     * @param file the input's zero-based number, on which a shuffle depends
     */
    public InputStats readNext(BlockSource source, Layout nextLayout, int file) throws IOException {
        load(_ -> encoder.encode(source, nextLayout, file, encoder.endPosition(), workers));
        keptLines = keptLines.plus(source.keptLines());
        UnsortedLines.checkLength(keptLines.length());
        return encoder.stats();
    }

    /** In place of {@link #read}, for a sort that gets all its inputs by {@link #readNext}. */
    public void startAt(int part) {
        encoder.skipTo(Frame.firstPosition(part));
    }

    /** Opens a further input for {@link #readNext}, within this sort's memory. The sort spills if that is too little. */
    public InputReader openNext(Body body, ReadOptions options, InputPart inputPart) throws IOException {
        // The input may wait for memory itself, as another job's result does.
        generator.setReading(true);
        MemoryReservation share = reservation.child(bytes -> Uncheck.run(() -> generator.makeRoom(bytes)));
        return new InputReader(engine, body, options, inputPart, share);
    }

    @Override
    public long expectedBytes() {
        return encoder.stats().recordBytes();
    }

    @Override
    public InputStats inputStats() {
        return encoder.stats();
    }

    /** The number of lines in the input that was read last, with those of its header. */
    public long lines() {
        return encoder.lines();
    }

    @Override
    public UnsortedLines keptLines() {
        return keptLines;
    }

    /** Takes the frames that {@code producer} passes to the collector. Among equal keys, they must come in order. */
    void load(IOConsumer<FrameCollector> producer) throws IOException {
        generator.startReading();
        try (Metrics.Timer _ = engine.metrics().time(Phase.READ)) {
            producer.accept(generator);
        } finally {
            generator.setReading(false);
        }
    }

    /** With keys that only group, the runs still need their {@link SecondSort}. */
    @Override
    public Spiller toRuns() throws IOException {
        generator.endReading();
        generator.spill();
        generator.freeBuffers();
        spiller.reduce(settings.mergeLimit());
        return spiller;
    }

    @Override
    public SortedRecords records() throws IOException {
        generator.endReading();
        UnsortedLines unsorted = keptLines.under(input.layout().header());
        if (input.layout().groupOnlyKeys() == 0) {
            return records(unsorted);
        }
        // In the worst case every record is kept, and is in both sorts at once.
        generator.makeRoom(generator.buffer().footprint());
        secondSort = SecondSort.of(
                engine,
                input.layout(),
                records(unsorted),
                input.knownLength(),
                afterSecondSort,
                () -> progress.accept(0));
        generator.freeBuffers();
        return secondSort.records(unsorted);
    }

    /** The records in the order of all keys, between the given lines. */
    public SortedRecords records(UnsortedLines unsorted) throws IOException {
        generator.endReading();
        if (!spiller.runs().isEmpty()) {
            merging = engine.open(toRuns().runs(), reservation);
            MergedResult merged = new MergedResult(merging, unsorted, limitSpec);
            return merged.page(0, LimitSpec.NO_LIMIT).records();
        }
        SortedBuffer sorted = generator.sort(generator.buffer());
        LimitSpec selection = generator.selectionFrom(generator.buffer());
        Result.Extent extent = limitSpec.isUnique() ? null : measure(sorted, selection);
        return new SortedRecords(unsorted, extent, reservation, sink -> deliver(sorted, selection, sink));
    }

    /** The size of the result. Where a limit cuts it short, that takes a merge. */
    private Result.Extent measure(SortedBuffer sorted, LimitSpec selection) throws IOException {
        if (selection.isBounded()) {
            RunOffset.Total total = new RunOffset.Total();
            sorted.deliver(new ResultWriter(total, selection), generator.outputs());
            return new Result.Extent(total.get().records(), total.get().bytes());
        }
        InputStats read = encoder.stats();
        SortBuffer buffer = generator.buffer();
        return new Result.Extent(
                buffer.count(), buffer.count() == read.records() ? read.recordBytes() : buffer.recordBytes());
    }

    @Override
    public SortStats stats() {
        return secondSort == null ? spiller.stats() : spiller.stats().plus(secondSort.stats());
    }

    /** Writes the buffer to {@code sink}. If memory is revoked meanwhile, the rest is spilled and read back. */
    private void deliver(SortedBuffer sorted, LimitSpec selection, FrameSink sink) throws IOException {
        EvictableDelivery delivery = new EvictableDelivery(sorted, sink, selection);
        // A stalled client blocks the workers with their output buffers, so the spill needs one of its own.
        NativeBuffer spare = reservation.allocate(chunkSize);
        Runnable evict = () -> delivery.evict(rest -> {
            generator.writeRun(rest, generator.buffer().size(), selection.unbounded(), List.of(spare));
            generator.buffer().close();
        });
        reservation.addRevocationHandler(evict);
        try (spare) {
            if (delivery.run(generator.outputs())) {
                return;
            }
        } finally {
            reservation.removeRevocationHandler(evict);
        }
        generator.freeBuffers();
        merging = engine.open(spiller.runs(), reservation);
        merging.merge(merging.wholeRuns(), List.of(), delivery.resume());
    }

    @Override
    public void close() {
        generator.freeBuffers();
        if (merging != null) {
            merging.close();
        }
        if (secondSort != null) {
            secondSort.close();
        }
        spiller.close();
    }
}
