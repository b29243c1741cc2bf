package dev.sortie.record.key;

import org.jspecify.annotations.Nullable;

/** One key of {@code by}, as the request gives it. {@code type} is null if it is to be inferred from the data. */
public record KeySpec(Field field, @Nullable KeyType type, boolean descending, boolean nullsFirst, boolean ignoreCase) {
    public static final KeySpec WHOLE_RECORD = new KeySpec(Field.WHOLE_RECORD, null, false, false, false);

    public KeySpec {
        type = ignoreCase && type != null ? type.ignoringCase() : type;
    }

    /** The inverse of {@link #toString}. */
    public static KeySpec parse(String text) {
        return KeyParser.parse(text).getFirst();
    }

    public KeySpec withType(KeyType newType) {
        return new KeySpec(field, newType, descending, nullsFirst, ignoreCase);
    }

    /** As it is written in {@code by}. */
    @Override
    public String toString() {
        return field
                + (type == null ? "" : ":" + type)
                + (descending ? ":desc" : "")
                + (nullsFirst ? ":nulls-first" : "")
                + (ignoreCase ? ":ignore-case" : "");
    }
}
