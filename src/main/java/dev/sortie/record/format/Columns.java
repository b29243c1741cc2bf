package dev.sortie.record.format;

import dev.sortie.record.key.Field;

/** The range of columns that a key reads, counted from 0. Both are -1 for the whole record, and for an unknown name. */
public record Columns(int first, int last) {
    private static final Columns NONE = new Columns(-1, -1);

    /** The columns of a field that is a number, such as {@code 4}, or a range, such as {@code 4-5}. */
    public static Columns numberedBy(Field field) {
        String name = field.name();
        int dash = name.indexOf('-');
        int first = Field.index(dash < 0 ? name : name.substring(0, dash));
        int last = Field.index(name.substring(dash + 1));
        return first > 0 && last >= first ? new Columns(first - 1, last - 1) : NONE;
    }

    /** Whether the field is a name, as opposed to a column number, a range or the whole record. */
    public static boolean isName(Field field) {
        return !field.isWholeRecord() && numberedBy(field).first < 0;
    }

    public boolean isRange() {
        return last > first;
    }
}
