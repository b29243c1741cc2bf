package dev.sortie.engine;

import dev.sortie.format.BlockSource;
import dev.sortie.format.KeptLines;
import dev.sortie.format.KeyExtractor;
import dev.sortie.format.Layout;
import dev.sortie.lane.Delivery;
import dev.sortie.lane.Lanes;
import dev.sortie.lane.Selection;
import dev.sortie.lane.Sink;
import dev.sortie.memory.Lease;
import dev.sortie.memory.Region;
import dev.sortie.merge.LocalRuns;
import dev.sortie.sort.Batch;
import dev.sortie.sort.SortedBatch;
import dev.sortie.sort.TopN;
import dev.sortie.store.Frame;
import dev.sortie.watch.Count;
import dev.sortie.watch.Metrics;
import dev.sortie.watch.Phase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of one stream of blocks: in memory if it fits, else through runs. First {@link #read}, then either
 * {@link #result} or {@link #toRuns}. Closing it frees its memory, and deletes the runs that it has not handed over.
 */
public final class ExternalSort implements AutoCloseable {
    /** The batch of an input that ended within its opening gets a small region, and leaves the large ones to others. */
    private static final long SMALL_BATCH = 64 << 20;

    private final Engine engine;
    private final EngineSettings settings;
    private final Lease lease;
    private final BlockSource blocks;
    private final Layout layout;
    private final Selection selection;
    private final Spill spill;
    private final LongConsumer progress;
    private final int lanes;
    private final int chunkSize;
    private final List<Region> outputs = new ArrayList<>();
    private final Region batchRegion;
    private final Batch batch;
    private final @Nullable TopN top;
    private @Nullable LocalRuns merging;

    /** While this is set, the batch and the runs are touched only under this object's monitor, for {@link #repay}. */
    private boolean reading;

    /** What went wrong in {@link #repay}. The batch is lost, so the sort must fail. */
    private @Nullable Throwable repaymentFailure;

    /** While reading, these belong to the lane whose turn it is. */
    private long linesRead;

    /** A position beyond those of all records so far. */
    private long endPosition;

    private Tally tally = Tally.NONE;
    private KeptLines keptLines = KeptLines.NONE;

    /**
     * Takes its buffers from the input's lease.
     *
     * @param progress told often of how many more records have been read; it may throw to stop the sort
     */
    public ExternalSort(Engine engine, Input input, Selection selection, LongConsumer progress) {
        long knownLength = input.knownLength();
        this.blocks = input.blocks();
        this.engine = engine;
        this.settings = engine.settings();
        this.lease = input.lease();
        this.layout = input.layout();
        this.selection = selection;
        this.spill = new Spill(engine, lease, selection, () -> progress.accept(0));
        this.progress = progress;
        boolean oneChunk = knownLength >= 0 && knownLength < settings.chunkSize();
        this.lanes = oneChunk ? 1 : settings.lanes();
        this.chunkSize = oneChunk ? (int) knownLength + 1 : settings.chunkSize();
        long largest = Math.max(settings.memory(), Batch.footprint(largestFrame(), 1));
        this.batchRegion = lease.growable(Math.min(largest, knownLength < 0 ? Batch.LARGEST : SMALL_BATCH));
        this.batch = new Batch(batchRegion);
        this.top = newTop();
    }

    /** The queue only saves time, so it is left out where its memory is scarce. The lease pays for it until it ends. */
    private @Nullable TopN newTop() {
        if (selection.limit() > TopN.LARGEST_LIMIT || selection.isUnique()) {
            return null;
        }
        long bytes = selection.limit() * Long.BYTES;
        if (bytes > settings.memory() / 32 || !lease.canAfford(bytes)) {
            return null;
        }
        lease.holdOnHeap(bytes);
        return new TopN(batch, (int) selection.limit());
    }

    /** Reads all the blocks, which belong to this part of the input, counted from 0. */
    public Tally read(int part) throws IOException {
        return read(blocks, layout, Frame.firstPosition(part));
    }

    /**
     * Reads more input into the same sort, and gives the tally of all so far. Its layout must have the same keys. Its
     * positions go on from the last, so there may be any number of such inputs.
     */
    public Tally readNext(BlockSource source, Layout nextLayout) throws IOException {
        return read(source, nextLayout, endPosition);
    }

    private Tally read(BlockSource source, Layout partLayout, long firstPosition) throws IOException {
        linesRead = partLayout.header().lines();
        while (outputs.size() < lanes) {
            outputs.add(lease.allocate(chunkSize));
        }
        List<Framer> framers = new ArrayList<>();
        setReading(true);
        try (Metrics.Timer _ = engine.metrics().time(Phase.READ)) {
            Lanes.run(lanes, turn -> {
                framers.add(new Framer(
                        this,
                        source,
                        () -> new KeyExtractor(partLayout, settings.maxRecordSize()),
                        firstPosition,
                        chunkSize,
                        turn));
                return framers.getLast();
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } finally {
            setReading(false);
            framers.forEach(Framer::close);
        }
        checkRepayment();
        keptLines = keptLines.plus(source.keptLines());
        KeptLines.checkLength(keptLines.length());
        return tally;
    }

    private synchronized void setReading(boolean now) {
        reading = now;
        lease.whenCalledIn(now ? this::repay : null);
    }

    /** Spills for a request that is waiting, while the lanes may all be blocked by a stalled client. */
    private synchronized void repay() {
        if (reading && lease.isCalledIn()) {
            try {
                spillBatch();
            } catch (IOException | RuntimeException | Error e) {
                repaymentFailure = e;
                batch.clear();
            }
        }
    }

    private synchronized void checkRepayment() throws IOException {
        switch (repaymentFailure) {
            case null -> {}
            case IOException e -> throw e;
            case RuntimeException e -> throw e;
            default -> throw new IllegalStateException(repaymentFailure);
        }
    }

    /** Writes what is still in memory, and brings the runs down to the fan-in. */
    public Spill toRuns() throws IOException {
        spillBatch();
        freeBuffers();
        spill.reduce();
        return spill;
    }

    /** The sorted records between their header and footer, to be written once, before this is closed. */
    public Result result() throws IOException {
        KeptLines around = keptLines.under(layout.header());
        if (!spill.runs().isEmpty()) {
            merging = engine.open(toRuns().runs(), lease);
            return new MergedResult(merging, around, selection)
                    .page(0, Selection.NO_LIMIT)
                    .whole();
        }
        SortedBatch sorted = sortBatch();
        Result.Extent extent = selection.isUnique()
                ? null
                : new Result.Extent(
                        sorted.remaining(),
                        sorted.remaining() == tally.records() ? tally.recordBytes() : sorted.recordBytes());
        return Result.of(around, extent, lease, sink -> deliver(sorted, sink));
    }

    public SortStats stats() {
        return spill.stats();
    }

    /** If the client reads so slowly that the memory is wanted back, the rest of the result goes by way of a run. */
    private void deliver(SortedBatch sorted, Sink sink) throws IOException {
        Delivery delivery = new Delivery(sink, stillToSelect());
        sorted.deliver(delivery, outputs, lease::isCalledIn);
        if (sorted.remaining() > 0 && !delivery.isComplete()) {
            writeRun(sorted, stillToSelect().unbounded());
            freeBuffers();
            merging = engine.open(spill.runs(), lease);
            merging.merge(merging.wholeRuns(), List.of(), delivery);
        }
    }

    private SortedBatch sortBatch() {
        try (Metrics.Timer _ = engine.metrics().time(Phase.SORT)) {
            return selection.isBounded() && !selection.isUnique()
                    ? batch.sortFirst(selection.limit(), settings.threads())
                    : batch.sortAll(chunkSize / 4, settings.threads());
        }
    }

    /** A plain limit is applied by {@link #sortBatch}; under unique it must wait for the groups. */
    private Selection stillToSelect() {
        return selection.isUnique() ? selection : Selection.EVERYTHING;
    }

    private void spillBatch() throws IOException {
        if (batch.count() > 0 && selection.limit() > 0) {
            writeRun(sortBatch(), stillToSelect());
        }
        batch.clear();
        if (top != null) {
            top.restart();
        }
    }

    private void writeRun(SortedBatch sorted, Selection wanted) throws IOException {
        try (Metrics.Timer _ = engine.metrics().time(Phase.SPILL)) {
            spill.write(batch.size(), 0, sink -> sorted.deliver(new Delivery(sink, wanted), outputs, () -> false));
        }
    }

    void prepareRoom() {
        batch.prepareRoom();
    }

    synchronized void append(Region frames, int length, int count) throws IOException {
        checkRepayment();
        while (!batch.tryAppend(frames, length, count)) {
            spillBatch();
        }
        if (top != null) {
            top.update();
        }
    }

    /** Spills, unless so many more bytes can be had as it is. */
    synchronized void makeRoom(long bytes) {
        try {
            if (!lease.canAfford(bytes)) {
                spillBatch();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    synchronized void countBlock(Tally block, int lines, long blockEnd) {
        tally = tally.plus(block);
        linesRead += lines;
        endPosition = blockEnd;
        engine.metrics().add(Count.INPUT_RECORDS, block.records());
        engine.metrics().add(Count.INPUT_BYTES, block.recordBytes());
        progress.accept(block.records());
    }

    long linesRead() {
        return linesRead;
    }

    Lease lease() {
        return lease;
    }

    @Nullable
    TopN top() {
        return top;
    }

    int largestFrame() {
        int record = settings.maxRecordSize();
        return Frame.HEADER + KeyExtractor.longestKey(record, record) + record;
    }

    private void freeBuffers() {
        batchRegion.close();
        outputs.forEach(Region::close);
    }

    @Override
    public void close() {
        freeBuffers();
        if (merging != null) {
            merging.close();
        }
        spill.close();
    }
}
