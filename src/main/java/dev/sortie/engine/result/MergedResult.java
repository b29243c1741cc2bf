package dev.sortie.engine.result;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.merge.RankSelector;
import dev.sortie.engine.merge.SortedRuns;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.engine.run.RunSlice;
import dev.sortie.record.format.UnsortedLines;
import java.io.IOException;
import java.util.List;

/**
 * The result of merging some runs, computed on demand: a page or a shard costs only the merge of that part. With {@code
 * unique} and several runs, duplicates are found only by merging, so a page scans from the start.
 */
public final class MergedResult {
    private final SortedRuns runs;
    private final UnsortedLines unsorted;
    private final LimitSpec limitSpec;
    private final RankSelector byRecords;
    private final RankSelector byBytes;

    /** True if the merge drops no frame. This holds for a single run even with {@code unique}. */
    private final boolean exact;

    public MergedResult(SortedRuns runs, UnsortedLines unsorted, LimitSpec limitSpec) {
        this.runs = runs;
        this.unsorted = unsorted;
        this.limitSpec = limitSpec;
        this.byRecords = new RankSelector(runs, RunOffset::records);
        this.byBytes = new RankSelector(runs, RunOffset::bytes);
        this.exact = !limitSpec.isUnique() || runs.runs().size() <= 1;
    }

    /** Up to {@code count} records from the zero-based {@code offset}, with the header and the footer. */
    public ResultPart page(long offset, long count) {
        return page(unsorted, offset, count);
    }

    private ResultPart page(UnsortedLines edges, long offset, long count) {
        LimitSpec page = limitSpec.page(offset, count);
        if (!exact) {
            return new ResultPart(runs, edges, runs.wholeRuns(), page);
        }
        long end = page.partial().limit();
        return exactly(edges, byRecords.atOrBefore(page.skip()), byRecords.atOrBefore(end));
    }

    /** Shard {@code index} (zero-based) of {@code count}. Only the first has the header, only the last the footer. */
    public ResultPart shard(int index, int count) throws IOException {
        UnsortedLines edges =
                new UnsortedLines(index == 0 ? unsorted.top() : "", index == count - 1 ? unsorted.footer() : "", 0);
        if (!exact && limitSpec.isBounded()) {
            long records = page(0, LimitSpec.NO_LIMIT).measure().records();
            long first = share(records, index, count);
            return page(edges, first, share(records, index + 1, count) - first);
        }
        long bytes = RankSelector.sum(byRecords.atOrBefore(limitSpec.limit())).bytes();
        long from = share(bytes, index, count);
        long to = share(bytes, index + 1, count);
        if (exact) {
            return exactly(edges, byBytes.atOrBefore(from), byBytes.atOrBefore(to));
        }
        List<RunSlice> slices = byBytes.between(byBytes.betweenGroups(from), byBytes.betweenGroups(to));
        return new ResultPart(runs, edges, slices, limitSpec);
    }

    private ResultPart exactly(UnsortedLines edges, List<RunOffset> from, List<RunOffset> to) {
        return new ResultPart(runs, edges, byRecords.between(from, to), LimitSpec.EVERYTHING);
    }

    private static long share(long total, int index, int count) {
        return total / count * index + total % count * index / count;
    }
}
