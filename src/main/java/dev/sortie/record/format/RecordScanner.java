package dev.sortie.record.format;

import dev.sortie.record.key.Value;
import dev.sortie.runtime.memory.Swar;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over the records of a block, validating each and locating its keys' values. Each thread has its own.
 *
 * <p>A block ends with a terminator and is followed by padding, so the inner loops need no bounds checks.
 */
public abstract class RecordScanner {
    /** {@code values[i]} is the value of key i. For a whole-record key, call {@link #pointAtWholeRecord} first. */
    public final Value[] values;

    public final byte terminator;
    private final @Nullable LineFilter filter;
    public byte[] bytes = {};
    public int limit;

    /** The current record is {@code [start, end)}, and its line end is {@code [contentEnd, end)}. */
    public int start;

    public int contentEnd;
    public int end;

    /** The number of lines in the block up to the end of the current record. */
    public int lines;

    /** Why the current record is invalid; null if it is valid. Scanning can go on after an invalid record. */
    public @Nullable String error;

    public RecordScanner(Dialect dialect, Header header, int keys) {
        this.filter = LineFilter.of(dialect, header);
        this.terminator = dialect.terminator();
        this.values = Stream.generate(Value::new).limit(keys).toArray(Value[]::new);
    }

    public void begin(Block block) {
        bytes = block.bytes();
        limit = block.length();
        end = 0;
        lines = 0;
    }

    /**
     * Moves to the next record, passing over comments, copies of the header, and blank lines where the format drops them.
     *
     * @throws ProblemException if the record's end cannot be found, as with an unclosed quote; its line is relative to the block
     */
    public final boolean next() {
        while (end < limit) {
            start = end;
            if (error != null) {
                error = null;
            }
            if (filter != null && filter.mayMatch(bytes, start) && skipsLine(filter)) {
                continue;
            }
            if (scan()) {
                return true;
            }
        }
        return false;
    }

    private boolean skipsLine(LineFilter lineFilter) {
        end = lineFilter.skip(bytes, start, limit);
        lines += Swar.count(bytes, start, end, terminator);
        if (end == start && lineFilter.isAmbiguous(bytes, start)) {
            throw LineFilter.ambiguous("This line starts with #, as those above the data do.")
                    .atLine(lines + 1L);
        }
        return end > start;
    }

    /** Scans from {@link #start} and calls {@link #endAt}. Returns false for a line that is no record. */
    protected abstract boolean scan();

    /** The names of up to {@code max} fields of the current record, as they are written in {@code by}. */
    public abstract List<String> fieldNames(int max);

    public void pointAtWholeRecord(Value value) {
        value.set(Value.Kind.TEXT, bytes, start, contentEnd);
    }

    protected final void endAt(int terminatorAt) {
        contentEnd = terminatorAt > start && bytes[terminatorAt - 1] == '\r' && terminator != 0
                ? terminatorAt - 1
                : terminatorAt;
        end = terminatorAt + 1;
        lines++;
    }

    /** The line on which the current record starts, counted from 1 within the block. */
    public int line() {
        return lines + 1 - Swar.count(bytes, start, end, terminator);
    }

    protected static boolean isBlank(byte character) {
        return character == ' ' || character == '\t';
    }
}
