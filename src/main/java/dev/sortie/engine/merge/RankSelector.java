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
 * Finds the marks at which every run is cut by a given record or byte of their merge, reading a few blocks of each.
 *
 * <p>It is a quickselect. It keeps a slice of each run such that all before the slices is short of the target or on it,
 * and all up to their ends is beyond it; takes a frame from within them; counts what precedes that; and moves one side in.
 */
public final class RankSelector {
    private final SortedRuns runs;
    private final ToLongFunction<RunOffset> measure;
    private final SplittableRandom random = new SplittableRandom(0);

    /** Seeks by a measure: {@link RunOffset#records} or {@link RunOffset#bytes}. */
    public RankSelector(SortedRuns runs, ToLongFunction<RunOffset> measure) {
        this.runs = runs;
        this.measure = measure;
    }

    public static RunOffset sum(List<RunOffset> cut) {
        return cut.stream().reduce(RunOffset.START, RunOffset::plus);
    }

    /** The last cut that is not beyond the target. */
    public List<RunOffset> atOrBefore(long target) {
        return starts(narrow(target, false));
    }

    /** The first cut beyond the target, or the end. */
    public List<RunOffset> after(long target) {
        return ends(narrow(target, true));
    }

    /** Under {@code unique}: the last cut that is not beyond the target and does not part a group. */
    public List<RunOffset> betweenGroups(long target) {
        List<RunSlice> found = narrow(target, true);
        for (RunSlice slice : found) {
            if (slice.extent().records() > 0) {
                return runs.locate(runs.positionOf(slice.run(), slice.from().records(), true), runs.wholeRuns());
            }
        }
        return ends(found);
    }

    /** Narrows the slices to the one frame that holds the target or, unless told otherwise, until they start on it. */
    private List<RunSlice> narrow(long target, boolean toOneFrame) {
        List<RunSlice> slices = runs.wholeRuns();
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
            // Guessing by proportion is quick on even data; every other round is left to chance, which is never slow.
            double share = round % 2 == 0 ? (missing + 0.5) / measure.applyAsLong(open) : random.nextDouble();
            List<RunOffset> cut = runs.locate(pivot(slices, random.nextLong(open.records()), share), slices);
            slices =
                    measure.applyAsLong(sum(cut)) <= target ? between(cut, ends(slices)) : between(starts(slices), cut);
        }
    }

    /** The frame at a share of the slice that holds the chosen one of all their frames. */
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

    private static List<RunOffset> starts(List<RunSlice> slices) {
        return slices.stream().map(RunSlice::from).toList();
    }

    private static List<RunOffset> ends(List<RunSlice> slices) {
        return slices.stream().map(RunSlice::to).toList();
    }
}
