package dev.sortie.engine.result;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.merge.RankSelector;
import dev.sortie.engine.merge.SortedRuns;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.engine.run.RunSlice;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.SortPosition;
import dev.sortie.record.key.KeyRange;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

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

    /** Like {@link #page}, among the records that {@code lookup} selects. */
    public ResultPart page(Layout layout, Lookup lookup, long offset, long count) throws IOException {
        return pageWithin(Long.MAX_VALUE, layout, lookup, offset, count).orElseThrow();
    }

    /** The same page, unless finding or reading it would merge more than {@code maxBytes}. */
    public Optional<ResultPart> pageWithin(long maxBytes, Layout layout, Lookup lookup, long offset, long count)
            throws IOException {
        LookupEncoder encoder = new LookupEncoder(
                layout,
                range -> slicesOf(range).stream()
                        .anyMatch(slice -> slice.extent().records() > 0));
        KeyRange range = lookup.range(encoder);
        if (exact || range.isEmpty()) {
            return Optional.of(exactPage(slicesOf(range), offset, count)).filter(part -> part.maxLength() <= maxBytes);
        }

        // Whether a record is kept depends on the rest of its group and, under a limit, on all records before it.
        boolean counts = limitSpec.isBounded() || lookup.splitsGroups(layout.uniqueKeys());
        KeyRange groups = counts ? lookup.rangeOfGroups(encoder, layout.uniqueKeys()) : range;
        List<RunSlice> slices = slicesOf(limitSpec.isBounded() ? new KeyRange(new byte[0], groups.to()) : groups);
        if (slices.stream().mapToLong(slice -> slice.extent().bytes()).sum() > maxBytes) {
            return Optional.empty();
        }
        LimitSpec selected = counts ? within(range, slices) : limitSpec;
        return Optional.of(new ResultPart(runs, unsorted, slices, selected.page(offset, count)));
    }

    private List<RunSlice> slicesOf(KeyRange range) {
        List<RunSlice> whole = runs.wholeRuns();
        List<RunOffset> from = range.from().length == 0
                ? RankSelector.starts(whole)
                : runs.seek(SortPosition.before(range.from()), whole);
        List<RunSlice> rest = byRecords.between(from, range.isEmpty() ? from : RankSelector.ends(whole));
        byte[] to = range.to();
        return to == null || range.isEmpty() ? rest : byRecords.between(from, runs.seek(SortPosition.before(to), rest));
    }

    private ResultPart exactPage(List<RunSlice> slices, long offset, long count) {
        long first = RankSelector.sum(RankSelector.starts(slices)).records();
        long end = Math.clamp(
                limitSpec.limit(),
                first,
                RankSelector.sum(RankSelector.ends(slices)).records());
        long from = first + Math.min(offset, end - first);
        long to = from + Math.min(count, end - from);
        return exactly(unsorted, byRecords.atOrBefore(from, slices), byRecords.atOrBefore(to, slices));
    }

    /** The selection from {@code slices} that is this result's records in {@code range}. Finding it takes a merge. */
    private LimitSpec within(KeyRange range, List<RunSlice> slices) throws IOException {
        SortPosition from = SortPosition.before(range.from());
        byte[] end = range.to();
        SortPosition to = end == null ? null : SortPosition.before(end);
        long[] before = new long[2];
        runs.merge(slices, limitSpec, (frames, start, length) -> {
            for (long frame = start; frame < start + length; frame += Frame.size(frames, frame)) {
                before[0] += from.follows(frames, frame) ? 1 : 0;
                before[1] += to == null || to.follows(frames, frame) ? 1 : 0;
            }
        });
        return limitSpec.page(before[0], before[1] - before[0]);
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
