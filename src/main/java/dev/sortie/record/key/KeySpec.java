package dev.sortie.record.key;

import org.jspecify.annotations.Nullable;

/**
 * One key, as the request gives it.
 *
 * @param type null if it is to be inferred from the data
 * @param asWritten whether {@code unique} tells spellings of one value apart, such as 1.0 and 1.00
 * @param groupOnly whether the key is a field of {@code unique} alone, and so does not order the result
 */
public record KeySpec(
        Field field,
        @Nullable KeyType type,
        boolean descending,
        boolean nullsFirst,
        boolean ignoreCase,
        boolean asWritten,
        boolean groupOnly) {
    public static final KeySpec WHOLE_RECORD = of(Field.WHOLE_RECORD);

    public KeySpec {
        type = ignoreCase && type != null ? type.ignoringCase() : type;
    }

    /** A key without a type or modifiers. */
    public static KeySpec of(Field field) {
        return new KeySpec(field, null, false, false, false, false, false);
    }

    /** The inverse of {@link #toString}. */
    public static KeySpec parse(String text) {
        return KeyParser.parse(text).getFirst();
    }

    public KeySpec withField(Field newField) {
        return new KeySpec(newField, type, descending, nullsFirst, ignoreCase, asWritten, groupOnly);
    }

    public KeySpec withType(@Nullable KeyType newType) {
        return new KeySpec(field, newType, descending, nullsFirst, ignoreCase, asWritten, groupOnly);
    }

    public KeySpec reversed() {
        return new KeySpec(field, type, !descending, nullsFirst, ignoreCase, asWritten, groupOnly);
    }

    public KeySpec withAsWritten(boolean newAsWritten) {
        return new KeySpec(field, type, descending, nullsFirst, ignoreCase, newAsWritten, groupOnly);
    }

    public KeySpec asGroupOnly() {
        return new KeySpec(field, type, false, false, ignoreCase, asWritten, true);
    }

    /** The parameter in which the request gives this key. */
    public String parameter() {
        return groupOnly ? "unique" : "by";
    }

    /** With its parameter, as in {@code by=ts:time}. */
    public String inQuery() {
        return parameter() + "=" + this;
    }

    /** As it is written in its parameter. */
    @Override
    public String toString() {
        return field
                + (type == null ? "" : ":" + type)
                + (descending ? ":desc" : "")
                + (nullsFirst ? ":nulls-first" : "")
                + (ignoreCase ? ":ignore-case" : "")
                + (asWritten ? ":as-written" : "");
    }
}
