package dev.sortie.engine.merge;

import dev.sortie.engine.run.Run;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.engine.run.RunSlice;
import dev.sortie.record.frame.SortPosition;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Finds where a given record number or byte offset of the merged result falls in each run, without merging. The answer is
 * a <em>cut</em>: one offset per run, such that all frames before the cut sort before all frames after it.
 *
 * <p>This is quickselect over several runs. It keeps a slice of each run with {@code low <= target < high}, where {@code
 * low} and {@code high} are the sums of the slices' starts and ends. Each round picks a pivot frame, locates it in every
 * slice by binary search, and moves either the starts or the ends there. It reads only a few blocks per run.
 */
public final class RankSelector {
    private final SortedRuns runs;
    private final ToLongFunction<RunOffset> measure;
    private final SplittableRandom random = new SplittableRandom(0);

    /** {@code measure} is the unit of targets: {@link RunOffset#records} or {@link RunOffset#bytes}. */
    public RankSelector(SortedRuns runs, ToLongFunction<RunOffset> measure) {
        this.runs = runs;
        this.measure = measure;
    }

    public static RunOffset sum(List<RunOffset> cut) {
        return cut.stream().reduce(RunOffset.START, RunOffset::plus);
    }

    /** The last cut with {@code sum <= target}. */
    public List<RunOffset> atOrBefore(long target) {
        return atOrBefore(target, runs.wholeRuns());
    }

    /** Like {@link #atOrBefore(long)}, for a target that is known to lie in these slices between two cuts. */
    public List<RunOffset> atOrBefore(long target, List<RunSlice> within) {
        return starts(narrow(target, within, false));
    }

    /** The first cut with {@code sum > target}, or the end of the runs. */
    public List<RunOffset> after(long target) {
        return ends(narrow(target, runs.wholeRuns(), true));
    }

    /** With {@code unique}: the last cut with {@code sum <= target} that does not split a group. */
    public List<RunOffset> betweenGroups(long target) {
        List<RunSlice> found = narrow(target, runs.wholeRuns(), true);
        for (RunSlice slice : found) {
            if (slice.extent().records() > 0) {
                return runs.locate(runs.positionOf(slice.run(), slice.from().records(), true), runs.wholeRuns());
            }
        }
        return ends(found);
    }

    /** Narrows the slices to the frame that holds the target. Unless {@code toOneFrame}, also stops at an exact cut. */
    private List<RunSlice> narrow(long target, List<RunSlice> within, boolean toOneFrame) {
        List<RunSlice> slices = within;
        if (target >= measure.applyAsLong(sum(ends(slices)))) {
            return between(ends(slices), ends(slices));
        }
        for (int round = 0; ; round++) {
            RunOffset low = sum(starts(slices));
            RunOffset open = sum(ends(slices)).minus(low);
            long missing = target - measure.applyAsLong(low);
            if (open.records() == 1 || (missing == 0 && !toOneFrame)) {
                return slices;
            }
            // Interpolation is fast on uniform data; a random pivot in every other round bounds the worst case.
            double share = round % 2 == 0 ? (missing + 0.5) / measure.applyAsLong(open) : random.nextDouble();
            List<RunOffset> cut = runs.locate(pivot(slices, random.nextLong(open.records()), share), slices);
            slices =
                    measure.applyAsLong(sum(cut)) <= target ? between(cut, ends(slices)) : between(starts(slices), cut);
        }
    }

    /** Finds the slice with frame number {@code chosen}, and returns the frame at fraction {@code share} of it. */
    private SortPosition pivot(List<RunSlice> slices, long chosen, double share) {
        long passed = 0;
        for (RunSlice slice : slices) {
            long count = slice.extent().records();
            passed += count;
            if (passed > chosen) {
                long index = Math.min(count - 1, (long) (share * count));
                return runs.positionOf(slice.run(), slice.from().records() + index, false);
            }
        }
        throw new IllegalArgumentException("No frame " + chosen);
    }

    /** The slices between two cuts. */
    public List<RunSlice> between(List<RunOffset> from, List<RunOffset> to) {
        List<Run> all = runs.runs();
        return IntStream.range(0, all.size())
                .mapToObj(index -> new RunSlice(all.get(index), from.get(index), to.get(index)))
                .toList();
    }

    public static List<RunOffset> starts(List<RunSlice> slices) {
        return slices.stream().map(RunSlice::from).toList();
    }

    public static List<RunOffset> ends(List<RunSlice> slices) {
        return slices.stream().map(RunSlice::to).toList();
    }
}
