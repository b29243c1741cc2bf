package dev.sortie.engine.result;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.merge.RankSelector;
import dev.sortie.engine.merge.SortedRuns;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.engine.run.RunSlice;
import dev.sortie.io.ByteSink;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.record.frame.FrameSink;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** A page or shard of a {@link MergedResult}: a selection from the merge of some slices, with header and footer. */
public final class ResultPart {
    private final SortedRuns runs;
    private final UnsortedLines unsorted;
    private final List<RunSlice> slices;
    private final LimitSpec limitSpec;

    /** True if every frame of the slices is selected, so that sizes follow from their offsets without a merge. */
    private final boolean exact;

    private Result.@Nullable Extent extent;

    ResultPart(SortedRuns runs, UnsortedLines unsorted, List<RunSlice> slices, LimitSpec limitSpec) {
        this.runs = runs;
        this.unsorted = unsorted;
        this.slices = slices;
        this.limitSpec = limitSpec;
        this.exact = limitSpec.equals(LimitSpec.EVERYTHING);
    }

    public Result whole() throws IOException {
        return records().asResult();
    }

    public SortedRecords records() throws IOException {
        return new SortedRecords(unsorted, exact ? measure() : null, runs.reservation(), merge(slices));
    }

    /** The size in bytes. With {@code unique}, finding it takes a merge. */
    public long length() throws IOException {
        return unsorted.length() + measure().bytes();
    }

    /** An upper bound on {@link #length} that takes no merge. */
    public long maxLength() {
        return unsorted.length()
                + slices.stream().mapToLong(slice -> slice.extent().bytes()).sum();
    }

    /** The bytes in {@code [from, to)}, where {@code to <= length()}. */
    public Result range(long from, long to) throws IOException {
        int headerLength = unsorted.top().length();
        long recordsEnd =
                unsorted.footer().isEmpty() ? to : headerLength + measure().bytes();
        UnsortedLines edges = new UnsortedLines(
                part(unsorted.top(), from, to), part(unsorted.footer(), from - recordsEnd, to - recordsEnd), 0);
        long skipped = Math.max(0, from - headerLength);
        if (to <= headerLength || from >= recordsEnd || recordsEnd == headerLength) {
            return bytes(edges, 0, to - from, _ -> {});
        }
        if (!exact) {
            return bytes(edges, skipped, to - from, merge(slices));
        }
        RankSelector selector = new RankSelector(runs, RunOffset::bytes);
        long base = slices.stream().mapToLong(slice -> slice.from().bytes()).sum();
        List<RunOffset> start = selector.atOrBefore(base + skipped);
        List<RunSlice> wanted =
                selector.between(start, selector.after(base + Math.min(to, recordsEnd) - headerLength - 1));
        long surplus = base + skipped - RankSelector.sum(start).bytes();
        return bytes(edges, surplus, to - from, merge(wanted));
    }

    /** Exactly {@code length} bytes: the header, the producer's output less its first {@code skip} bytes, the footer. */
    private Result bytes(UnsortedLines edges, long skip, long length, IOConsumer<FrameSink> producer) {
        IOConsumer<ByteSink> writer = out -> new ResultSink(out, edges, skip, length).fill(producer, length);
        return new Result(null, length, runs.reservation(), writer);
    }

    private IOConsumer<FrameSink> merge(List<RunSlice> wanted) {
        return sink -> runs.merge(wanted, limitSpec, sink);
    }

    private static String part(String text, long from, long to) {
        return text.substring(Math.clamp(from, 0, text.length()), Math.clamp(to, 0, text.length()));
    }

    Result.Extent measure() throws IOException {
        if (extent == null) {
            RunOffset total;
            if (exact) {
                total = RankSelector.sum(slices.stream().map(RunSlice::extent).toList());
            } else {
                RunOffset.Total merged = new RunOffset.Total();
                runs.merge(slices, limitSpec, merged);
                total = merged.get();
            }
            extent = new Result.Extent(total.records(), total.bytes());
        }
        return extent;
    }
}
