package dev.sortie.engine.sort;

import static java.util.Objects.requireNonNull;

import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Speeds up the sort of keys that start with one of a few long prefixes, such as URLs and paths. The radix sort alone
 * would reload every key, with a cache miss, at each byte where the prefixes diverge.
 *
 * <p>Instead, one sequential pass looks up each key's first {@code length} bytes in a hash table. The entry's window then
 * starts at {@code length - 2}, with its first two bytes replaced by the prefix's rank among all prefixes. With the
 * prefixes {@code /a/long/} and {@code /b/long/}, the key {@code /b/long/x} gets the window {@code 00 01 'x'}.
 */
record PrefixRanks(NativeBuffer region, SortEntries entries, int length) {
    private static final int MIN_ENTRIES = 1 << 16;
    private static final int MAX_SAMPLE = 4096;
    private static final int RANK_BYTES = 2;
    private static final int RANK_SHIFT = Long.SIZE - RANK_BYTES * Byte.SIZE;
    private static final int MAX_PREFIXES = 1 << 14;
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    /** Ranks the prefixes if that is worthwhile. The windows must be at depth 0; returns their new depth. */
    static int apply(NativeBuffer region, SortEntries entries, int threads) {
        int length = entries.count() < MIN_ENTRIES ? 0 : prefixLength(region, entries);
        return length == 0 ? 0 : new PrefixRanks(region, entries, length).rank(threads);
    }

    /** The longest prefix length that nearly every sampled key shares with another, or 0 if it would save little. */
    private static int prefixLength(NativeBuffer region, SortEntries entries) {
        int size = Math.min(MAX_SAMPLE, entries.count() / 256);
        long[] sample = IntStream.range(0, size)
                .mapToLong(index -> entries.frame(entries.at(entries.count() / size * index)))
                .boxed()
                .sorted((first, second) -> Frame.compare(region, first, second, 0))
                .mapToLong(frame -> frame)
                .toArray();
        int[] shared = new int[size];
        for (int index = 1; index < size; index++) {
            shared[index] = Frame.mismatch(region, sample[index - 1], sample[index], 0, Integer.MAX_VALUE);
            shared[index - 1] = Math.max(shared[index - 1], shared[index]);
        }
        Arrays.sort(shared);
        // A sampled key with a unique prefix may represent count / size distinct prefixes, so allow only a few.
        int alone = (int) ((long) size * (MAX_PREFIXES / 2) / entries.count() / 2);
        int sharedByAll = Frame.mismatch(region, sample[0], sample[size - 1], 0, Integer.MAX_VALUE);
        return shared[alone] - sharedByAll >= 2 * SortEntries.WINDOW ? shared[alone] : 0;
    }

    private int rank(int threads) {
        List<Table> tables = IntStream.range(0, threads)
                .mapToObj(slice -> new Table(sliceStart(slice, threads), sliceStart(slice + 1, threads)))
                .toList();
        OrderedPipeline.fork(threads, slice -> tables.get(slice).number());
        Map<Long, Integer> ranks = new TreeMap<>(this::comparePrefixes);
        tables.forEach(table -> table.prefixes().forEach(frame -> ranks.put(frame, 0)));
        if (ranks.size() >= MAX_PREFIXES || tables.stream().anyMatch(table -> table.count == MAX_PREFIXES)) {
            OrderedPipeline.fork(threads, slice -> entries.load(tables.get(slice).from, tables.get(slice).to, 0, 0, 0));
            return 0;
        }
        AtomicInteger next = new AtomicInteger();
        ranks.replaceAll((_, _) -> next.getAndIncrement());
        OrderedPipeline.fork(threads, slice -> tables.get(slice).renumber(ranks));
        return length - RANK_BYTES;
    }

    private long sliceStart(int slice, int slices) {
        return entries.at((int) ((long) entries.count() * slice / slices));
    }

    private int comparePrefixes(long first, long second) {
        return samePrefix(first, second) ? 0 : Frame.compare(region, first, second, 0);
    }

    private boolean samePrefix(long first, long second) {
        int own = Math.min(length, Frame.keyLength(region, first));
        return own == Math.min(length, Frame.keyLength(region, second))
                && Frame.mismatch(region, first, second, 0, own) == own;
    }

    /** The distinct prefixes in one thread's slice of the entries, as a hash table with linear probing. */
    private final class Table {
        /** Bounds the work on keys crafted to collide. */
        private static final int MAX_PROBES = 64;

        final long from;
        final long to;

        /** Per slot, a prefix's number plus one, or 0 if the slot is empty. */
        private final short[] slots = new short[4 * MAX_PREFIXES];

        /** Per prefix number, a frame that has the prefix. */
        private final long[] frames = new long[MAX_PREFIXES];

        private int count;

        Table(long from, long to) {
            this.from = from;
            this.to = to;
        }

        LongStream prefixes() {
            return Arrays.stream(frames, 0, count);
        }

        /** Loads each window, with the prefix's number in place of its rank. Stops if the table fills up. */
        void number() {
            for (long entry = from; entry < to && count < MAX_PREFIXES; entry += SortEntries.SIZE) {
                long frame = entries.frame(entry);
                entries.load(entry, frame, length - RANK_BYTES);
                putRank(entry, numberOf(frame));
            }
        }

        void renumber(Map<Long, Integer> ranks) {
            int[] rankOf = prefixes()
                    .mapToInt(frame -> requireNonNull(ranks.get(frame)))
                    .toArray();
            for (long entry = from; entry < to; entry += SortEntries.SIZE) {
                putRank(entry, rankOf[(int) (region.getLong(entry) >>> RANK_SHIFT)]);
            }
        }

        private void putRank(long entry, long rank) {
            region.putLong(entry, (region.getLong(entry) & ~(-1L << RANK_SHIFT)) | (rank << RANK_SHIFT));
        }

        /**
         * The number of the frame's prefix, which is added if it is new. After {@code MAX_PROBES} collisions it is added
         * as a duplicate; the table then soon fills, and ranking is abandoned.
         */
        private int numberOf(long frame) {
            int slot = hash(frame);
            for (int probe = 0; probe < MAX_PROBES && slots[slot] != 0; probe++) {
                if (samePrefix(frame, frames[slots[slot] - 1])) {
                    return slots[slot] - 1;
                }
                slot = (slot + 1) % slots.length;
            }
            frames[count++] = frame;
            slots[slot] = (short) count;
            return count - 1;
        }

        private int hash(long frame) {
            int own = Math.min(length, Frame.keyLength(region, frame));
            int last = Math.max(0, own - Long.BYTES);
            long hash = Frame.keyWord(region, frame, last);
            for (int depth = 0; depth < last; depth += Long.BYTES) {
                hash = Long.rotateLeft(hash, 23) + region.getLong(frame + Frame.HEADER + depth) * MIXER;
            }
            return (int) (((hash ^ (hash >>> Integer.SIZE)) * MIXER) >>> Long.numberOfLeadingZeros(slots.length - 1L));
        }
    }
}
