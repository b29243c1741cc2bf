package dev.sortie.record.format;

import dev.sortie.record.key.Value;
import dev.sortie.runtime.memory.Swar;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Walks a block record by record, checking each and pointing a {@link Value} at each key's field. One to a thread.
 *
 * <p>A block ends with a terminator and has spare bytes after it, so the inner loops need not look for its end.
 */
public abstract class RecordScanner {
    /** The first are one for each key. Those of whole-record keys are left to {@link #pointAtWholeRecord}. */
    public final Value[] values;

    public final byte terminator;
    private final @Nullable LineFilter filter;
    public byte[] bytes = {};
    public int limit;

    /** The last record: its start, the end of its content, and the end of its line end, where the next one starts. */
    public int start;

    public int contentEnd;
    public int end;

    /** The lines that the records scanned in this block have taken, the last included. */
    public int lines;

    /** Why the last record cannot be read, though it is clear where it ends. */
    public @Nullable String fault;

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
     * @throws ProblemException if a fault hides where the record ends, with its line in the block
     */
    public final boolean next() {
        while (end < limit) {
            start = end;
            if (fault != null) {
                fault = null;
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

    /** The first fields that the last record has, as {@code by} would name them.  */
    public abstract List<String> fieldNames(int most);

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

    /** The line in the block on which the last record starts. */
    public int line() {
        return lines + 1 - Swar.count(bytes, start, end, terminator);
    }

    protected static boolean isBlank(byte character) {
        return character == ' ' || character == '\t';
    }
}
