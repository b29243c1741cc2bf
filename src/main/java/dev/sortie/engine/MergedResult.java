package dev.sortie.engine;

import dev.sortie.format.KeptLines;
import dev.sortie.lane.Selection;
import dev.sortie.merge.Seek;
import dev.sortie.merge.SortedRuns;
import dev.sortie.store.Mark;
import java.io.IOException;
import java.util.List;

/**
 * The result that some runs would merge into, from which a page or a shard can be had at the cost of that part. Under
 * {@code unique} with several runs, only a merge tells which records remain, so pages scan.
 */
public final class MergedResult {

    private final SortedRuns runs;
    private final KeptLines around;
    private final Selection selection;
    private final Seek byRecords;
    private final Seek byBytes;

    /** Whether the merge drops no frame. A single run holds one frame of each group already. */
    private final boolean exact;

    public MergedResult(SortedRuns runs, KeptLines around, Selection selection) {
        this.runs = runs;
        this.around = around;
        this.selection = selection;
        this.byRecords = new Seek(runs, Mark::records);
        this.byBytes = new Seek(runs, Mark::bytes);
        this.exact = !selection.isUnique() || runs.runs().size() <= 1;
    }

    /** So many records from an offset, counted from 0, between the header and the footer. */
    public Excerpt page(long offset, long count) {
        return page(around, offset, count);
    }

    private Excerpt page(KeptLines edges, long offset, long count) {
        Selection page = selection.page(offset, count);
        return exact
                ? exactly(
                        edges,
                        byRecords.atOrBefore(page.skip()),
                        byRecords.atOrBefore(page.ofPart().limit()))
                : new Excerpt(runs, edges, runs.wholeRuns(), page);
    }

    /** Slice {@code index} of so many, counted from 0. Only the first has the header, and only the last the footer. */
    public Excerpt shard(int index, int count) throws IOException {
        KeptLines edges = new KeptLines(index == 0 ? around.top() : "", index == count - 1 ? around.footer() : "", 0);
        if (!exact && selection.isBounded()) {
            long records = page(0, Selection.NO_LIMIT).measure().records();
            long first = share(records, index, count);
            return page(edges, first, share(records, index + 1, count) - first);
        }
        long bytes = Seek.sum(byRecords.atOrBefore(selection.limit())).bytes();
        long from = share(bytes, index, count);
        long to = share(bytes, index + 1, count);
        return exact
                ? exactly(edges, byBytes.atOrBefore(from), byBytes.atOrBefore(to))
                : new Excerpt(
                        runs,
                        edges,
                        byBytes.between(byBytes.betweenGroups(from), byBytes.betweenGroups(to)),
                        selection);
    }

    private Excerpt exactly(KeptLines edges, List<Mark> from, List<Mark> to) {
        return new Excerpt(runs, edges, byRecords.between(from, to), Selection.EVERYTHING);
    }

    private static long share(long total, int index, int count) {
        return total / count * index + total % count * index / count;
    }
}
