package dev.sortie.record.format;

/** What becomes of a record that cannot be read: the values of {@code invalid}. */
public enum OnInvalid {
    FAIL,
    /** It goes to the end of the result. */
    LAST,
    DROP
}
