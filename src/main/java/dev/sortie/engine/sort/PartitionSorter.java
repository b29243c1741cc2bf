package dev.sortie.engine.sort;

import dev.sortie.engine.limit.ResultWriter;
import dev.sortie.engine.merge.LoserTree;
import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;

/**
 * Puts the pieces of a partition in order, for one worker. With many pieces, it is faster to copy them together and sort
 * them anew than to merge them. A loser tree takes a partition that has few pieces, or does not fit the scratch space.
 */
final class PartitionSorter {
    /** Up to this, a loser tree takes two comparisons for each frame, which is less than a copy and a sort. */
    private static final int MAX_PIECES_TO_MERGE = 4;

    /** The starts of this many pieces are fetched at once. */
    private static final int PREFETCH_GROUP = 16;

    /** Beyond this many bytes of a piece, the hardware prefetcher takes over. */
    private static final int PREFETCH_LENGTH = 1 << 10;

    private static final int FIRST_CAPACITY = 1 << 10;

    private final NativeBuffer region;
    private final Partitions partitions;
    private final SortEntries entries;
    private final RadixSorter sorter;
    private final long scratch;
    private final long scratchEnd;

    // The pieces that are not empty, and their total size.
    private final long[] from;
    private final long[] to;
    private int pieces;
    private long size;

    /** It copies a partition to {@code [scratch, scratchEnd)}. What is left of that stands in the budget for its entries. */
    PartitionSorter(NativeBuffer region, Partitions partitions, long scratch, long scratchEnd) {
        this.region = region;
        this.partitions = partitions;
        this.entries = new SortEntries(region);
        this.sorter = new RadixSorter(entries);
        this.scratch = scratch;
        this.scratchEnd = scratchEnd;
        this.from = new long[partitions.chunks()];
        this.to = new long[partitions.chunks()];
    }

    /** Adds the frames of a partition to {@code output}, in order. */
    void write(int partition, ResultWriter.Buffer output) throws IOException {
        findPieces(partition);
        int depth = partitions.commonDepth(partition);
        if (pieces > MAX_PIECES_TO_MERGE && scratch + size < scratchEnd && trySort(depth, output)) {
            return;
        }
        if (pieces > 0) {
            LoserTree tree = new LoserTree(region, pieces);
            for (int piece = 0; piece < pieces; piece++) {
                tree.add(from[piece], to[piece]);
            }
            tree.drain(depth, output);
        }
    }

    private void findPieces(int partition) {
        int found = 0;
        long total = 0;
        for (int chunk = 0; chunk < from.length; chunk++) {
            from[found] = partitions.start(partition, chunk);
            to[found] = partitions.start(partition + 1, chunk);
            total += to[found] - from[found];
            found += from[found] < to[found] ? 1 : 0;
        }
        pieces = found;
        size = total;
    }

    /** Returns false if the entries do not fit. The pieces are in input order, so the sort is stable. */
    private boolean trySort(int depth, ResultWriter.Buffer output) throws IOException {
        copyPieces();
        int most = (int) Math.min(
                (scratchEnd - scratch - size) / SortEntries.SPACE,
                partitions.layout().maxEntries());
        int count = entries.create(scratch, scratch + size, depth);
        while (count < 0) {
            if (entries.capacity() >= most) {
                return false;
            }
            entries.allocate(Math.min(most, Math.max(2 * entries.capacity(), FIRST_CAPACITY)));
            count = entries.create(scratch, scratch + size, depth);
        }
        sorter.sort(count, depth);
        gather(count, output);
        return true;
    }

    private void copyPieces() {
        long free = scratch;
        for (int group = 0; group < pieces; group += PREFETCH_GROUP) {
            int end = Math.min(pieces, group + PREFETCH_GROUP);
            for (int piece = group; piece < end; piece++) {
                region.prefetch(from[piece], Math.min(to[piece], from[piece] + PREFETCH_LENGTH));
            }
            for (int piece = group; piece < end; piece++) {
                region.put(free, region, from[piece], to[piece] - from[piece]);
                free += to[piece] - from[piece];
            }
        }
    }

    private void gather(int count, ResultWriter.Buffer output) throws IOException {
        for (int entry = 0; entry < count; entry++) {
            output.add(entries.frameToCopy(entry, count));
        }
    }
}
