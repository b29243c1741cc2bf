package dev.sortie.job.output;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.merge.RankSelector;
import dev.sortie.engine.merge.SortedRuns;
import dev.sortie.engine.result.Result;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.io.store.Draft;
import dev.sortie.job.model.OutputRange;
import dev.sortie.job.model.OutputSpec;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.record.frame.SortPosition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Cuts a result into ranges that replicas can write at the same time. It cannot do so for {@code unique}. */
public final class OutputPlanner {
    /** Finding the end of a file costs about as much as writing this many bytes. */
    private static final long BYTES_PER_SELECTION = 8 << 20;

    private static final int MIN_SELECTIONS = 200;

    private final SortedRuns runs;
    private final FileLimits limits;
    private final @Nullable Partitioner partitioner;
    private final RankSelector byRecords;
    private final RankSelector byBytes;
    private final List<RunOffset> end;
    private final RunOffset total;

    public OutputPlanner(SortedRuns runs, Layout layout, UnsortedLines unsorted, OutputSpec spec, long limit) {
        this.runs = runs;
        this.limits = FileLimits.of(spec, unsorted);
        this.partitioner = spec.splitBy() == null ? null : new Partitioner(layout, spec.splitBy());
        this.byRecords = new RankSelector(runs, RunOffset::records);
        this.byBytes = new RankSelector(runs, RunOffset::bytes);
        this.end = byRecords.atOrBefore(limit);
        this.total = RankSelector.sum(end);
    }

    /** The size of the result's records. */
    public long bytes() {
        return total.bytes();
    }

    /** Cuts one file of {@code size} bytes into at most {@code count} ranges of whole parts. */
    public static List<OutputRange> ofFile(Draft draft, long size, int partSize, int count) {
        long parts = Math.ceilDiv(size, partSize);
        long ranges = Math.min(count, parts);
        LongUnaryOperator start = range -> Math.min(size, parts * range / ranges * partSize);
        return LongStream.range(0, ranges)
                .mapToObj(range -> new OutputRange(
                        start.applyAsLong(range), start.applyAsLong(range + 1), 0, null, draft, partSize))
                .toList();
    }

    /**
     * Cuts a directory into about {@code count} ranges of whole files. If the files are so small that finding their
     * ends would take longer than writing them, the rest is left as one range.
     */
    public List<OutputRange> ofDirectory(int count, int maxRecordSize, Runnable checkpoint) throws IOException {
        limits.checkCanHold(new Result.Extent(total.records(), total.bytes()), maxRecordSize);
        long maxFiles = Math.min(FileLimits.MAX_FILES, Math.max(MIN_SELECTIONS, total.bytes() / BYTES_PER_SELECTION));
        List<OutputRange> ranges = new ArrayList<>();
        OutputRange rest = OutputRange.WHOLE;
        List<RunOffset> cut = byRecords.atOrBefore(0);
        List<RunOffset> partitionEnd = cut;
        Partitioner.Partition partition = Partitioner.Partition.ALL;
        for (int files = 1; files <= maxFiles && ranges.size() < count - 1 && !cut.equals(end); files++) {
            checkpoint.run();
            if (cut.equals(partitionEnd)) {
                partition = partitionAt(cut);
                partitionEnd = endOf(partition);
            }
            RunOffset from = RankSelector.sum(cut);
            cut = endOfFile(from, partitionEnd);
            RunOffset to = RankSelector.sum(cut);
            // The range ends here if the next file, being as large, would take it further from its share.
            double share = (double) total.bytes() * (ranges.size() + 1) / count;
            if (!cut.equals(end) && to.bytes() + to.minus(from).bytes() / 2.0 >= share) {
                ranges.add(new OutputRange(rest.from(), to.records(), rest.firstFile(), rest.directory(), null, 0));
                String directory = cut.equals(partitionEnd) ? null : partition.directory();
                rest = new OutputRange(to.records(), rest.to(), files, directory, null, 0);
            }
        }
        ranges.add(rest);
        return ranges;
    }

    private List<RunOffset> endOfFile(RunOffset from, List<RunOffset> partitionEnd) {
        List<RunOffset> cut = partitionEnd;
        if (RankSelector.sum(cut).minus(from).records() > limits.records()) {
            cut = byRecords.atOrBefore(from.records() + limits.records());
        }
        if (RankSelector.sum(cut).minus(from).bytes() > limits.bytes()) {
            cut = byBytes.atOrBefore(from.bytes() + limits.bytes());
        }
        return RankSelector.sum(cut).equals(from) ? byRecords.atOrBefore(from.records() + 1) : cut;
    }

    private Partitioner.Partition partitionAt(List<RunOffset> start) throws IOException {
        Partitioner names = partitioner;
        if (names == null) {
            return Partitioner.Partition.ALL;
        }
        List<Partitioner.Partition> first = new ArrayList<>();
        LimitSpec one = LimitSpec.EVERYTHING.page(0, 1);
        runs.merge(
                byRecords.between(start, end), one, (region, frame, _) -> first.add(names.startingAt(region, frame)));
        return first.getFirst();
    }

    private List<RunOffset> endOf(Partitioner.Partition partition) {
        SortPosition bound = partition.end();
        List<RunOffset> cut = bound == null ? end : runs.locate(bound, runs.wholeRuns());
        return RankSelector.sum(cut).records() < total.records() ? cut : end;
    }
}
