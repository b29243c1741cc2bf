package dev.sortie.engine;

import dev.sortie.lane.Selection;
import dev.sortie.merge.Seek;
import dev.sortie.merge.SortedRuns;
import dev.sortie.store.Frame;
import dev.sortie.store.Mark;
import dev.sortie.store.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A part of a merged result: a header, and a selection from the merge of some slices. */
public final class Excerpt {
    private final SortedRuns runs;
    private final byte[] header;
    private final List<Slice> slices;
    private final Selection selection;

    /** Whether every frame of the slices is wanted, so that their marks tell sizes and places. */
    private final boolean exact;

    Excerpt(SortedRuns runs, byte[] header, List<Slice> slices, Selection selection) {
        this.runs = runs;
        this.header = header;
        this.slices = slices;
        this.selection = selection;
        this.exact = selection.equals(Selection.EVERYTHING);
    }

    public Result whole() throws IOException {
        return Result.of(header, exact ? measure() : null, runs.lease(), sink -> runs.merge(slices, selection, sink));
    }

    /** Its bytes. This takes a merge where {@link #whole} would not know them. */
    public long length() throws IOException {
        return header.length + measure().bytes();
    }

    /** Its bytes from one offset up to another, which is not beyond the end. */
    public Result range(long from, long to) {
        byte[] top = Arrays.copyOfRange(header, (int) Math.min(from, header.length), (int) Math.min(to, header.length));
        long skipped = Math.max(0, from - header.length);
        if (to <= header.length) {
            return Result.ofBytes(top, 0, to - from, runs.lease(), _ -> {});
        }
        if (!exact) {
            return Result.ofBytes(top, skipped, to - from, runs.lease(), sink -> runs.merge(slices, selection, sink));
        }
        Seek seek = new Seek(runs, Mark::bytes);
        long base = slices.stream().mapToLong(slice -> slice.from().bytes()).sum();
        List<Mark> start = seek.atOrBefore(base + skipped);
        List<Slice> wanted = seek.between(start, seek.after(base + to - header.length - 1));
        long surplus = base + skipped - Seek.sum(start).bytes();
        return Result.ofBytes(top, surplus, to - from, runs.lease(), sink -> runs.merge(wanted, selection, sink));
    }

    Result.Extent measure() throws IOException {
        List<Mark> total = new ArrayList<>(List.of(Mark.START));
        if (exact) {
            slices.forEach(slice -> total.add(slice.extent()));
        } else {
            runs.merge(
                    slices,
                    selection,
                    (frames, from, length) ->
                            total.set(0, total.getFirst().plus(Frame.measure(frames, from, from + length))));
        }
        return new Result.Extent(Seek.sum(total).records(), Seek.sum(total).bytes());
    }
}
