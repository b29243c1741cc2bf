package dev.sortie.engine;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.limit.ResultWriter;
import dev.sortie.engine.merge.LocalRuns;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.merge.ParallelMerge;
import dev.sortie.engine.result.MergedResult;
import dev.sortie.engine.result.SortedRecords;
import dev.sortie.record.codec.Codec;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.record.reader.InputStats;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.metrics.Count;
import dev.sortie.runtime.metrics.Metrics;
import dev.sortie.runtime.metrics.Phase;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Merges inputs that are each in order already, and checks that they are. The result is streamed from the inputs, without
 * touching the disk, unless they are too many to be open at once. Each batch of them is then merged into a run first.
 */
public final class InputMerge implements Sorter {
    /** About what an open input takes: its sample, a block with its frames, and its part of the merge. */
    private static final long MEMORY_PER_INPUT = 2 << 20;

    private final Engine engine;
    private final Layout layout;
    private final MemoryReservation reservation;
    private final LimitSpec limitSpec;
    private final LongConsumer progress;
    private final Spiller spiller;
    private final List<Open> open = new ArrayList<>();
    private InputStats inputStats = InputStats.NONE;
    private UnsortedLines keptLines = UnsortedLines.NONE;
    private long inputBytes;
    private long expectedBytes;
    private long nextPosition;
    private @Nullable LocalRuns merging;

    /** An input of the current batch. It is this object's to close if it is {@code owned}. */
    private record Open(
            String name, InputReader reader, @Nullable InputStream owned) {}

    /**
     * @param part the zero-based part whose positions the frames of its runs get
     * @param progress is called often, from several threads, with the further records read, and may throw to cancel
     */
    public InputMerge(
            Engine engine,
            Layout layout,
            MemoryReservation reservation,
            LimitSpec limitSpec,
            int part,
            LongConsumer progress) {
        this.engine = engine;
        this.layout = layout;
        this.reservation = reservation;
        this.limitSpec = limitSpec;
        this.progress = progress;
        this.spiller = new Spiller(engine, reservation, limitSpec, () -> progress.accept(0));
        this.nextPosition = Frame.firstPosition(part);
    }

    /**
     * Whether a request's inputs can be merged as they are read. Otherwise an {@link ExternalSort} checks and sorts them:
     * comments and footers must be known before the result begins, and a {@link SecondSort} has no use for the order.
     */
    public static boolean suits(ReadOptions options) {
        return options.presorted()
                && !options.needsSecondSort()
                && requireNonNullElse(options.comment(), "").isEmpty()
                && requireNonNullElse(options.footerRows(), 0) == 0;
    }

    /** Adds an input that is open already, and that the caller closes after this object. */
    public void add(String name, long length, InputReader reader) {
        add(new Open(name, reader, null), length);
    }

    /** Opens and adds an input of {@code length} bytes, or -1. A problem with any input names it. */
    public void add(String name, long length, IOSupplier<Body> opener, ReadOptions options, InputPart inputPart)
            throws IOException {
        if (isBatchFull()) {
            spillBatch();
        }
        Body body = opener.get();
        try {
            add(
                    new Open(
                            name,
                            new InputReader(engine, body, options, inputPart, reservation.child(_ -> {})),
                            body.stream()),
                    length);
        } catch (IOException | RuntimeException | Error e) {
            IOUtils.closeQuietly(body.stream());
            if (e instanceof ProblemException problem && problem.kind().concernsInput()) {
                throw problem.inFile(name);
            }
            throw e;
        }
    }

    private void add(Open input, long length) {
        open.add(input);
        expectedBytes += Math.max(0, length) * (input.reader().isCompressed() ? Codec.USUAL_EXPANSION : 1);
        keptLines = keptLines.plus(new UnsortedLines(input.reader().commentsInHeader(), "", 0));
        UnsortedLines.checkLength(keptLines.length());
    }

    /** The inputs' memory cannot be revoked while they are open, so they take no more than a merge of runs would. */
    private boolean isBatchFull() {
        MergeLimit limit = engine.settings().mergeLimit();
        long maxInputs = Math.min(limit.fanIn(), limit.blockBytes() / MEMORY_PER_INPUT);
        return open.size() >= 2
                && (open.size() >= maxInputs
                        || engine.budget().isHeapScarce()
                        || !reservation.canAfford(limit.blockBytes()));
    }

    /** In a run, a frame's position is its rank, which keeps each batch before the next among equal keys. */
    private void spillBatch() throws IOException {
        try (Metrics.Timer _ = engine.metrics().time(Phase.SPILL)) {
            spiller.write(
                    expectedBytes - inputBytes,
                    0,
                    run -> mergeBatch((frames, from, length) -> {
                        for (long frame = from; frame < from + length; frame += Frame.size(frames, frame)) {
                            Frame.putPosition(frames, frame, nextPosition++);
                        }
                        run.write(frames, from, length);
                    }));
        }
    }

    private void mergeBatch(FrameSink sink) throws IOException {
        EngineSettings settings = engine.settings();
        List<SortedInput> sources = new ArrayList<>();
        try {
            for (Open input : open) {
                long fairShare = settings.memory() / 32 / open.size();
                sources.add(new SortedInput(
                        settings, input.name(), input.reader().records(), sources.size(), fairShare, this::countBlock));
            }
            // Parsing takes over half of the time, on the inputs' own threads.
            ParallelMerge.run(
                    sources, new ResultWriter(sink, limitSpec), reservation, Math.ceilDiv(settings.workers(), 3));
            sources.forEach(source -> inputStats = inputStats.plus(source.drain()));
        } catch (ProblemException e) {
            // Trying again cannot help a merge that has taken the memory itself.
            throw e.kind() == ErrorKind.BUSY && reservation.peak() > settings.memory() / 2 ? tooManyLongRecords() : e;
        } finally {
            sources.forEach(SortedInput::close);
        }
        open.forEach(input -> inputBytes += input.reader().size());
        closeBatch();
    }

    private static ProblemException tooManyLongRecords() {
        return ErrorCode.RECORD_TOO_LARGE.because(
                "Too many of the inputs have long records at the same place in the order."
                        + " Leave out merge=true, to sort them one after another, or raise memory.");
    }

    private void countBlock(long records, long recordBytes) {
        engine.metrics().add(Count.INPUT_RECORDS, records);
        engine.metrics().add(Count.INPUT_BYTES, recordBytes);
        progress.accept(records);
    }

    private void closeBatch() {
        for (Open input : open) {
            if (input.owned() != null) {
                input.reader().close();
                IOUtils.closeQuietly(input.owned());
            }
        }
        open.clear();
    }

    /** The inputs may be read only as the result is written, which then throws what is wrong with them. */
    @Override
    public SortedRecords records() throws IOException {
        UnsortedLines unsorted = keptLines.under(layout.header());
        if (spiller.runs().isEmpty()) {
            LongSupplier count = () -> Math.min(limitSpec.limit(), inputStats.keptRecords(layout.invalid()));
            return new SortedRecords(unsorted, null, limitSpec.isUnique() ? null : count, reservation, sink -> {
                mergeBatch(sink);
                inputStats.checkFieldsFound(layout);
            });
        }
        merging = engine.open(toRuns().runs(), reservation);
        inputStats.checkFieldsFound(layout);
        return new MergedResult(merging, unsorted, limitSpec)
                .page(0, LimitSpec.NO_LIMIT)
                .records();
    }

    @Override
    public Spiller toRuns() throws IOException {
        spillBatch();
        spiller.reduce(engine.settings().mergeLimit());
        return spiller;
    }

    @Override
    public long expectedBytes() {
        return Math.max(expectedBytes, inputStats.recordBytes());
    }

    /** The size of the inputs that have been read, after decompression. */
    public long inputBytes() {
        return inputBytes;
    }

    @Override
    public InputStats inputStats() {
        return inputStats;
    }

    @Override
    public UnsortedLines keptLines() {
        return keptLines;
    }

    @Override
    public SortStats stats() {
        return spiller.stats();
    }

    @Override
    public void close() {
        closeBatch();
        if (merging != null) {
            merging.close();
        }
        spiller.close();
    }
}
