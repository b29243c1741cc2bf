package dev.sortie.engine;

import dev.sortie.engine.run.RunOffset;
import dev.sortie.engine.sort.ChunkSorter;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.limit.ResultWriter;
import dev.sortie.engine.merge.LocalRuns;
import dev.sortie.engine.result.MergedResult;
import dev.sortie.engine.result.Result;
import dev.sortie.engine.result.SortedRecords;
import dev.sortie.engine.sort.EvictableDelivery;
import dev.sortie.engine.sort.SortBuffer;
import dev.sortie.engine.sort.SortedBuffer;
import dev.sortie.engine.sort.TopN;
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
import dev.sortie.runtime.metrics.Count;
import dev.sortie.runtime.metrics.Metrics;
import dev.sortie.runtime.metrics.Phase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of one input: in memory if it fits, otherwise through runs. */
public final class ExternalSort implements Sorter {
    /** The buffer's capacity if the whole input fit in the sample, so that the large pooled mappings stay free. */
    private static final long SMALL_BUFFER = 64 << 20;

    private final Engine engine;
    private final EngineSettings settings;
    private final MemoryReservation reservation;
    private final RecordInput input;
    private final LimitSpec limitSpec;
    private final LimitSpec afterSecondSort;
    private final Spiller spiller;
    private final LongConsumer progress;
    private final int workers;
    private final int chunkSize;
    private final List<NativeBuffer> outputs = new ArrayList<>();
    private final SortBuffer buffer;
    private final @Nullable TopN top;
    private final RecordEncoder encoder;
    private final Runnable revocationHandler = this::spillOnRevoke;
    private @Nullable LocalRuns merging;
    private @Nullable ExternalSort secondSort;

    /** While true, {@link #spillOnRevoke} may run, so the buffer and the runs are used only under this monitor. */
    private boolean reading;

    /** A failure of {@link #spillOnRevoke}. The buffered records are lost, so the sort must fail too. */
    private @Nullable Throwable revocationFailure;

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
        this.spiller = new Spiller(engine, reservation, limitSpec, () -> progress.accept(0));
        this.progress = progress;
        boolean oneChunk = knownLength >= 0 && knownLength < settings.chunkSize();
        this.workers = oneChunk ? 1 : settings.workers();
        this.chunkSize = oneChunk ? (int) knownLength + 1 : settings.chunkSize();
        long largestFrame = RecordEncoder.maxFrameSize(settings.maxRecordSize());
        long largest = Math.max(settings.memory(), 2 * largestFrame);
        long capacity = Math.min(largest, knownLength < 0 ? SortBuffer.MAX_SIZE : SMALL_BUFFER);
        this.buffer = new SortBuffer(reservation.growable(capacity), chunkSize, workers);
        this.top = newTop();
        this.encoder = new RecordEncoder(reservation, oneChunk ? chunkSize : chunkSize / 4 * 3, settings.maxRecordSize(), new Collector());
    }

    /** The top-N heap is only an optimization, so it is omitted when memory is scarce. */
    private @Nullable TopN newTop() {
        if (limitSpec.limit() > TopN.MAX_LIMIT || limitSpec.isUnique()) {
            return null;
        }
        long bytes = limitSpec.limit() * Long.BYTES;
        if (bytes > settings.memory() / 32 || !reservation.canAfford(bytes)) {
            return null;
        }
        reservation.reserveHeap(bytes);
        return new TopN(buffer, (int) limitSpec.limit());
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
        setReading(true);
        MemoryReservation share = reservation.child(bytes -> Uncheck.run(() -> makeRoom(bytes)));
        return new InputReader(engine, body, options, inputPart, share);
    }

    private synchronized void makeRoom(long bytes) throws IOException {
        if (!reservation.canAfford(bytes)) {
            spillBuffer();
        }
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
        while (outputs.size() < workers) {
            outputs.add(reservation.allocate(chunkSize));
        }
        setReading(true);
        try (Metrics.Timer _ = engine.metrics().time(Phase.READ)) {
            producer.accept(new Collector());
        } finally {
            setReading(false);
        }
        checkRevocation();
    }

    private void endReading() throws IOException {
        setReading(false);
        checkRevocation();
    }

    private synchronized void setReading(boolean now) {
        reading = now;
        if (now) {
            reservation.addRevocationHandler(revocationHandler);
        } else {
            reservation.removeRevocationHandler(revocationHandler);
        }
    }

    /** Frees memory for a waiting request. Runs on its own thread, as a stalled client may block every worker. */
    private synchronized void spillOnRevoke() {
        if (reading && reservation.isRevokeRequested()) {
            try {
                spillBuffer();
            } catch (IOException | RuntimeException | Error e) {
                revocationFailure = e;
                buffer.clear();
            }
        }
    }

    private synchronized void checkRevocation() throws IOException {
        switch (revocationFailure) {
            case null -> {}
            case IOException e -> throw e;
            case RuntimeException e -> throw e;
            default -> throw new IllegalStateException(revocationFailure);
        }
    }

    /** With keys that only group, the runs still need their {@link SecondSort}. */
    @Override
    public Spiller toRuns() throws IOException {
        endReading();
        spillBuffer();
        freeBuffers();
        spiller.reduce(settings.mergeLimit());
        return spiller;
    }

    @Override
    public SortedRecords records() throws IOException {
        endReading();
        UnsortedLines unsorted = keptLines.under(input.layout().header());
        if (input.layout().groupOnlyKeys() == 0) {
            return records(unsorted);
        }
        // In the worst case every record is kept, and is in both sorts at once.
        makeRoom(buffer.footprint());
        secondSort = SecondSort.of(
                engine,
                input.layout(),
                records(unsorted),
                input.knownLength(),
                afterSecondSort,
                () -> progress.accept(0));
        freeBuffers();
        return secondSort.records(unsorted);
    }

    /** The records in the order of all keys, between the given lines. */
    public SortedRecords records(UnsortedLines unsorted) throws IOException {
        if (!spiller.runs().isEmpty()) {
            merging = engine.open(toRuns().runs(), reservation);
            MergedResult merged = new MergedResult(merging, unsorted, limitSpec);
            return merged.page(0, LimitSpec.NO_LIMIT).records();
        }
        SortedBuffer sorted = sortBuffer();
        Result.Extent extent = limitSpec.isUnique() ? null : measure(sorted);
        return new SortedRecords(unsorted, extent, reservation, sink -> deliver(sorted, sink));
    }

    /** The size of the result. Where a limit cuts it short, that takes a merge. */
    private Result.Extent measure(SortedBuffer sorted) throws IOException {
        InputStats read = encoder.stats();
        if (remainingLimit().isBounded()) {
            RunOffset.Total total = new RunOffset.Total();
            sorted.deliver(new ResultWriter(total, remainingLimit()), outputs);
            return new Result.Extent(total.get().records(), total.get().bytes());
        }
        return new Result.Extent(buffer.count(), buffer.count() == read.records() ? read.recordBytes() : buffer.recordBytes());
    }

    @Override
    public SortStats stats() {
        return secondSort == null ? spiller.stats() : spiller.stats().plus(secondSort.stats());
    }

    /** Writes the buffer to {@code sink}. If memory is revoked meanwhile, the rest is spilled and read back. */
    private void deliver(SortedBuffer sorted, FrameSink sink) throws IOException {
        EvictableDelivery delivery = new EvictableDelivery(sorted, sink, remainingLimit());
        // A stalled client blocks the workers with their output buffers, so the spill needs one of its own.
        NativeBuffer spare = reservation.allocate(chunkSize);
        Runnable evict = () -> delivery.evict(rest -> {
            writeRun(rest, remainingLimit().unbounded(), List.of(spare));
            buffer.close();
        });
        reservation.addRevocationHandler(evict);
        try (spare) {
            if (delivery.run(outputs)) {
                return;
            }
        } finally {
            reservation.removeRevocationHandler(evict);
        }
        freeBuffers();
        merging = engine.open(spiller.runs(), reservation);
        merging.merge(merging.wholeRuns(), List.of(), delivery.resume());
    }

    private SortedBuffer sortBuffer() {
        try (Metrics.Timer _ = engine.metrics().time(Phase.SORT)) {
            return buffer.sort(limitSpec.isUnique(), settings.threads());
        }
    }

    /** The selection, without a limit that the buffer does not reach, as counting takes one thread. */
    private LimitSpec remainingLimit() {
        return buffer.count() <= limitSpec.limit() ? limitSpec.unbounded() : limitSpec;
    }

    private void spillBuffer() throws IOException {
        if (buffer.count() > 0 && limitSpec.limit() > 0) {
            writeRun(sortBuffer(), remainingLimit(), outputs);
        }
        buffer.clear();
        if (top != null) {
            top.restart();
        }
    }

    private void writeRun(SortedBuffer sorted, LimitSpec wanted, List<NativeBuffer> buffers) throws IOException {
        try (Metrics.Timer _ = engine.metrics().time(Phase.SPILL)) {
            spiller.write(buffer.size(), 0, sink -> sorted.deliver(new ResultWriter(sink, wanted), buffers));
        }
    }

    /** Receives the encoder's frames. It holds the sort's monitor wherever it could race with {@link #spillOnRevoke}. */
    private final class Collector implements FrameCollector {
        @Override
        public @Nullable KeyFilter filter() {
            return top == null ? null : top.filter();
        }

        @Override
        public boolean keepsOnlyFirst() {
            return limitSpec.keep() == LimitSpec.Keep.FIRST && limitSpec.perGroup() == 1;
        }

        @Override
        public int scratchPerFrame() {
            return ChunkSorter.SCRATCH_PER_FRAME;
        }

        @Override
        public void append(NativeBuffer frames, int length, int count) throws IOException {
            ChunkSorter chunk = new ChunkSorter(frames, length, count, limitSpec);
            reserve(chunk).run();
            if (top != null) {
                synchronized (ExternalSort.this) {
                    top.update();
                }
            }
        }

        private Runnable reserve(ChunkSorter chunk) throws IOException {
            synchronized (ExternalSort.this) {
                checkRevocation();
                Runnable copy;
                while ((copy = buffer.tryReserve(chunk)) == null) {
                    spillBuffer();
                }
                return copy;
            }
        }

        @Override
        public void makeRoom(long bytes) throws IOException {
            ExternalSort.this.makeRoom(bytes);
        }

        @Override
        public void blockDone(long records, long recordBytes) {
            engine.metrics().add(Count.INPUT_RECORDS, records);
            engine.metrics().add(Count.INPUT_BYTES, recordBytes);
            synchronized (ExternalSort.this) {
                progress.accept(records);
            }
        }
    }

    private void freeBuffers() {
        buffer.close();
        outputs.forEach(NativeBuffer::close);
    }

    @Override
    public void close() {
        setReading(false);
        freeBuffers();
        if (merging != null) {
            merging.close();
        }
        if (secondSort != null) {
            secondSort.close();
        }
        spiller.close();
    }
}
