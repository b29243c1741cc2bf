package dev.sortie.engine;

import dev.sortie.format.KeptLines;
import dev.sortie.lane.Selection;
import dev.sortie.merge.Seek;
import dev.sortie.merge.SortedRuns;
import dev.sortie.store.Mark;
import dev.sortie.store.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of a merged result: a selection from the merge of some slices, between a header and a footer. */
public final class Excerpt {
    private final SortedRuns runs;
    private final KeptLines around;
    private final List<Slice> slices;
    private final Selection selection;

    /** Whether every frame of the slices is wanted, so that their marks tell sizes and places. */
    private final boolean exact;

    private Result.@Nullable Extent extent;

    Excerpt(SortedRuns runs, KeptLines around, List<Slice> slices, Selection selection) {
        this.runs = runs;
        this.around = around;
        this.slices = slices;
        this.selection = selection;
        this.exact = selection.equals(Selection.EVERYTHING);
    }

    public Result whole() throws IOException {
        return Result.of(around, exact ? measure() : null, runs.lease(), sink -> runs.merge(slices, selection, sink));
    }

    /** Its bytes. This takes a merge where {@link #whole} would not know them. */
    public long length() throws IOException {
        return around.length() + measure().bytes();
    }

    /** Its bytes from one offset up to another, which is not beyond the end. */
    public Result range(long from, long to) throws IOException {
        int headerLength = around.top().length();
        long recordsEnd =
                around.footer().isEmpty() ? to : headerLength + measure().bytes();
        KeptLines edges = new KeptLines(
                part(around.top(), from, to), part(around.footer(), from - recordsEnd, to - recordsEnd), 0);
        long skipped = Math.max(0, from - headerLength);
        if (to <= headerLength || from >= recordsEnd || recordsEnd == headerLength) {
            return Result.ofBytes(edges, 0, to - from, runs.lease(), _ -> {});
        }
        if (!exact) {
            return Result.ofBytes(edges, skipped, to - from, runs.lease(), sink -> runs.merge(slices, selection, sink));
        }
        Seek seek = new Seek(runs, Mark::bytes);
        long base = slices.stream().mapToLong(slice -> slice.from().bytes()).sum();
        List<Mark> start = seek.atOrBefore(base + skipped);
        List<Slice> wanted = seek.between(start, seek.after(base + Math.min(to, recordsEnd) - headerLength - 1));
        long surplus = base + skipped - Seek.sum(start).bytes();
        return Result.ofBytes(edges, surplus, to - from, runs.lease(), sink -> runs.merge(wanted, selection, sink));
    }

    private static String part(String text, long from, long to) {
        return text.substring(Math.clamp(from, 0, text.length()), Math.clamp(to, 0, text.length()));
    }

    Result.Extent measure() throws IOException {
        if (extent != null) {
            return extent;
        }
        List<Mark> total = new ArrayList<>(List.of(Mark.START));
        if (exact) {
            slices.forEach(slice -> total.add(slice.extent()));
        } else {
            runs.merge(
                    slices,
                    selection,
                    (frames, from, length) ->
                            total.set(0, total.getFirst().plus(Mark.measure(frames, from, from + length))));
        }
        extent = new Result.Extent(Seek.sum(total).records(), Seek.sum(total).bytes());
        return extent;
    }
}
