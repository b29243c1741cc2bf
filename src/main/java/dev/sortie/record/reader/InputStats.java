package dev.sortie.record.reader;

import dev.sortie.record.format.Layout;
import dev.sortie.record.format.OnInvalid;

/**
 * Totals over the records of an input.
 *
 * @param recordBytes the total size of the records
 * @param keysFound a bit mask: bit {@code i} is set if some record had the field of key {@code i}
 */
public record InputStats(long records, long recordBytes, long invalidRecords, long keysFound) {
    public static final InputStats NONE = new InputStats(0, 0, 0, 0);

    public InputStats plus(InputStats other) {
        return new InputStats(
                records + other.records,
                recordBytes + other.recordBytes,
                invalidRecords + other.invalidRecords,
                keysFound | other.keysFound);
    }

    /** The number of records that go into the sort. */
    public long keptRecords(OnInvalid onInvalid) {
        return records - (onInvalid == OnInvalid.DROP ? invalidRecords : 0);
    }

    /** Throws if the field of some key occurred in no valid record. */
    public void checkFieldsFound(Layout layout) {
        layout.checkFieldsFound(records - invalidRecords, keysFound);
    }
}
