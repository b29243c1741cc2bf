package dev.sortie.record.reader;

import dev.sortie.record.format.Layout;

/**
 * What an input held.
 *
 * @param recordBytes the bytes of all its records
 * @param keysFound a bit for each key whose field some record had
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

    /** Refuses the input if some key's field never occurred in a record that could be read. */
    public void checkFieldsFound(Layout layout) {
        layout.checkFieldsFound(records - invalidRecords, keysFound);
    }
}
