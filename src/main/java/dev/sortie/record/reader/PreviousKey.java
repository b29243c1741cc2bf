package dev.sortie.record.reader;

import dev.sortie.record.format.Layout;
import dev.sortie.record.format.OnInvalid;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.Swar;
import java.util.Arrays;

/** The key of the record before, for checking that records are in the order of {@code by}. Not thread-safe. */
public final class PreviousKey {
    private byte[] copy = new byte[64];
    private byte[] bytes = copy;
    private int from;
    private int to;

    /** The error for a record that is out of order. */
    static ProblemException notSorted(Layout layout, long line) {
        return ErrorCode.NOT_SORTED
                .because("This record belongs before the one that it follows, in the order "
                        + Problem.quote(layout.order())
                        + ". Give the keys by which the input is sorted, or leave out merge."
                        + (layout.invalid() == OnInvalid.LAST
                                ? " Under invalid=last, invalid records must come last too; invalid=drop leaves them out."
                                : ""))
                .fixedBy("merge", "false")
                .atLine(line);
    }

    /** Whether the current record sorts before this key. Nothing sorts before a key that has not been set. */
    public boolean follows(KeyExtractor record) {
        return Swar.compare(bytes, from, to, record.keyBytes(), record.orderStart(), record.orderEnd()) > 0;
    }

    boolean follows(PreviousKey other) {
        return Swar.compare(bytes, from, to, other.bytes, other.from, other.to) > 0;
    }

    /** With {@code unique}: comparing prefixes suffices, as no encoded key is a prefix of another but a whole record. */
    public boolean hasGroupOf(KeyExtractor record) {
        int length = record.groupLength();
        int start = record.keyStart();
        return (record.recordIsKey() ? length == to - from : length > 0 && length <= to - from)
                && Arrays.equals(bytes, from, from + length, record.keyBytes(), start, start + length);
    }

    /** Takes the current record's key. A key that is its record stays in the block, until {@link #detach}. */
    @SuppressWarnings("ReferenceEquality")
    public void set(KeyExtractor record) {
        if (!record.recordIsKey()) {
            copy(record.keyBytes(), record.orderStart(), record.orderEnd());
            return;
        }
        if (bytes != record.keyBytes()) {
            bytes = record.keyBytes();
        }
        from = record.orderStart();
        to = record.orderEnd();
    }

    void set(PreviousKey other) {
        copy(other.bytes, other.from, other.to);
    }

    /** Call before the block is filled again. */
    public void detach() {
        set(this);
    }

    @SuppressWarnings("ReferenceEquality")
    private void copy(byte[] source, int start, int end) {
        if (copy.length < end - start) {
            copy = new byte[end - start];
        }
        System.arraycopy(source, start, copy, 0, end - start);
        if (bytes != copy) {
            bytes = copy;
        }
        from = 0;
        to = end - start;
    }
}
