package dev.sortie.engine.sort;

import dev.sortie.engine.sort.SortEntries.Difference;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;

/**
 * A parallel radix sort. While a range is too large for one thread, all threads partition it together, one slice each.
 * Each resulting range is then sorted by one {@link RadixSorter}.
 */
final class ParallelSorter {
    /** Below this many entries, starting threads costs more than it saves. */
    private static final int MIN_PARALLEL = 1 << 15;

    /** Limits the shared passes: if each split off only a few entries, threads would be started endlessly. */
    private static final int MAX_PASSES_PER_THREAD = 32;

    private static final int TASKS_PER_THREAD = 4;

    private final SortEntries entries;
    private final int threads;
    private final Deque<Range> pending = new ArrayDeque<>();

    private record Range(long from, long to, int depth) {
        int count() {
            return (int) ((to - from) / SortEntries.SIZE);
        }

        Range slice(int index, int slices) {
            long start = (long) count() * index / slices;
            long end = (long) count() * (index + 1) / slices;
            return new Range(from + start * SortEntries.SIZE, from + end * SortEntries.SIZE, depth);
        }
    }

    ParallelSorter(SortEntries entries, int threads) {
        this.entries = entries;
        this.threads = entries.count() < MIN_PARALLEL ? 1 : threads;
    }

    /** Sorts all entries, whose windows start at key byte {@code depth}. For ties, see {@link RadixSorter}. */
    void sort(int depth, int maxDeferred) {
        int largestTask = Math.max(MIN_PARALLEL, entries.count() / (TASKS_PER_THREAD * threads));
        int passesLeft = threads == 1 ? 0 : MAX_PASSES_PER_THREAD * threads;
        List<Range> tasks = new ArrayList<>();
        pending.add(new Range(entries.at(0), entries.at(entries.count()), depth));
        while (!pending.isEmpty()) {
            Range range = pending.remove();
            if (range.count() <= largestTask || passesLeft-- <= 0 || !split(range)) {
                tasks.add(range);
            }
        }
        tasks.sort(Comparator.comparingInt(Range::count).reversed());
        Queue<Range> queue = new ConcurrentLinkedQueue<>(tasks);
        OrderedPipeline.fork(Math.min(threads, tasks.size()), _ -> {
            RadixSorter sorter = new RadixSorter(entries, maxDeferred);
            for (Range task = queue.poll(); task != null; task = queue.poll()) {
                sorter.sort(task.from(), task.to(), task.depth());
            }
        });
    }

    /** Makes one pass over the range and queues the resulting ranges. Returns false if all its keys are equal. */
    private boolean split(Range range) {
        List<Difference> parts = inSlices(range, slice -> entries.difference(slice.from(), slice.to(), range.from()));
        Difference difference = parts.stream().reduce(Difference::or).orElseThrow();
        if (!difference.isNone()) {
            distribute(range, difference.digit(RadixSorter.MAX_DIGIT_BITS));
            return true;
        }
        if (!entries.keyContinues(range.from())) {
            return false;
        }
        int agreed = range.depth() + SortEntries.WINDOW;
        int guess = entries.guessCommonPrefix(range.from(), range.to(), agreed);
        int common = load(range, agreed, guess);
        pending.add(new Range(range.from(), range.to(), common == guess ? guess : load(range, common, common)));
        return true;
    }

    private int load(Range range, int agreed, int depth) {
        long model = entries.frame(range.from());
        return Collections.min(inSlices(range, slice -> entries.load(slice.from(), slice.to(), model, agreed, depth)));
    }

    private void distribute(Range range, SortEntries.Digit digit) {
        List<int[]> tables = inSlices(range, slice -> {
            int[] counts = new int[digit.buckets()];
            entries.histogram(slice.from(), slice.to(), digit, counts);
            return counts;
        });
        long target = entries.inOtherArea(range.from());
        int start = 0;
        for (int bucket = 0; bucket < digit.buckets(); bucket++) {
            long from = target + (long) start * SortEntries.SIZE;
            for (int[] table : tables) {
                int count = table[bucket];
                table[bucket] = start;
                start += count;
            }
            long to = target + (long) start * SortEntries.SIZE;
            if (to > from) {
                pending.add(new Range(from, to, range.depth()));
            }
        }
        OrderedPipeline.fork(threads, thread -> {
            Range slice = range.slice(thread, threads);
            entries.scatter(slice.from(), slice.to(), digit, target, tables.get(thread));
        });
    }

    private <T> List<T> inSlices(Range range, Function<Range, T> pass) {
        Map<Integer, T> results = new ConcurrentSkipListMap<>();
        OrderedPipeline.fork(threads, thread -> results.put(thread, pass.apply(range.slice(thread, threads))));
        return List.copyOf(results.values());
    }
}
