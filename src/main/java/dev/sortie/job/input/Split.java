package dev.sortie.job.input;

import dev.sortie.engine.InputPart;
import dev.sortie.record.format.Layout;
import java.util.ArrayList;
import java.util.List;

/**
 * The bytes {@code [from, to)} of one file.
 *
 * @param start where the file starts in the sequence of all files' bytes
 */
public record Split(StoredInput input, long start, long from, long to) {
    /** The splits that make up {@code [from, to)} of the sequence of all files' bytes. */
    public static List<Split> of(List<StoredInput> inputs, long from, long to) {
        List<Split> splits = new ArrayList<>();
        long start = 0;
        for (StoredInput input : inputs) {
            long end = start + input.length();
            if (Math.max(from, start) < Math.min(to, end)) {
                splits.add(new Split(input, start, Math.max(from, start) - start, Math.min(to, end) - start));
            }
            start = end;
        }
        return splits;
    }

    /** The first file is the one from which the layout was inferred. */
    public InputPart part(Layout layout) {
        return start == 0 ? new InputPart.Inferred(layout) : new InputPart.Later(layout);
    }

    boolean endsFile() {
        return to == input.length();
    }

    boolean isWhole() {
        return from == 0 && endsFile();
    }
}
