package dev.sortie.merge;

import dev.sortie.store.Mark;
import dev.sortie.store.Place;
import dev.sortie.store.Run;
import dev.sortie.store.Slice;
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
public final class Seek {
    private final SortedRuns runs;
    private final ToLongFunction<Mark> measure;
    private final SplittableRandom random = new SplittableRandom(0);

    /** Seeks by a measure: {@link Mark#records} or {@link Mark#bytes}. */
    public Seek(SortedRuns runs, ToLongFunction<Mark> measure) {
        this.runs = runs;
        this.measure = measure;
    }

    public static Mark sum(List<Mark> cut) {
        return cut.stream().reduce(Mark.START, Mark::plus);
    }

    /** The last cut that is not beyond the target. */
    public List<Mark> atOrBefore(long target) {
        return starts(narrow(target, false));
    }

    /** The first cut beyond the target, or the end. */
    public List<Mark> after(long target) {
        return ends(narrow(target, true));
    }

    /** Under {@code unique}: the last cut that is not beyond the target and does not part a group. */
    public List<Mark> betweenGroups(long target) {
        List<Slice> found = narrow(target, true);
        return found.stream()
                .filter(slice -> slice.extent().records() > 0)
                .findFirst()
                .map(slice -> runs.locate(runs.placeOf(slice.run(), slice.from().records(), true), runs.wholeRuns()))
                .orElseGet(() -> ends(found));
    }

    /** Narrows the slices to the one frame that holds the target or, unless told otherwise, until they start on it. */
    private List<Slice> narrow(long target, boolean toOneFrame) {
        List<Slice> slices = runs.wholeRuns();
        if (target >= measure.applyAsLong(sum(ends(slices)))) {
            return between(ends(slices), ends(slices));
        }
        for (int round = 0; ; round++) {
            Mark low = sum(starts(slices));
            Mark open = sum(ends(slices)).minus(low);
            long missing = target - measure.applyAsLong(low);
            if (open.records() == 1 || (missing == 0 && !toOneFrame)) {
                return slices;
            }
            // Guessing by proportion is quick on even data; every other round is left to chance, which is never slow.
            double share = round % 2 == 0 ? (missing + 0.5) / measure.applyAsLong(open) : random.nextDouble();
            List<Mark> cut = runs.locate(pivot(slices, random.nextLong(open.records()), share), slices);
            slices =
                    measure.applyAsLong(sum(cut)) <= target ? between(cut, ends(slices)) : between(starts(slices), cut);
        }
    }

    /** The frame at a share of the slice that holds the chosen one of all their frames. */
    private Place pivot(List<Slice> slices, long chosen, double share) {
        long passed = 0;
        for (Slice slice : slices) {
            long count = slice.extent().records();
            passed += count;
            if (passed > chosen) {
                return runs.placeOf(
                        slice.run(), slice.from().records() + Math.min(count - 1, (long) (share * count)), false);
            }
        }
        throw new IllegalArgumentException("No frame " + chosen);
    }

    /** The slices between two cuts. */
    public List<Slice> between(List<Mark> from, List<Mark> to) {
        List<Run> all = runs.runs();
        return IntStream.range(0, all.size())
                .mapToObj(index -> new Slice(all.get(index), from.get(index), to.get(index)))
                .toList();
    }

    private static List<Mark> starts(List<Slice> slices) {
        return slices.stream().map(Slice::from).toList();
    }

    private static List<Mark> ends(List<Slice> slices) {
        return slices.stream().map(Slice::to).toList();
    }
}
