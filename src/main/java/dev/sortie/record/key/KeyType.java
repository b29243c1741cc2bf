package dev.sortie.record.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/**
 * How a key's values are parsed and ordered; {@link KeyTypes} lists the types and says how to add one. Immutable and
 * thread-safe. {@code toString} returns the type as written in {@code by}.
 */
public sealed interface KeyType permits TextType, NumberType, TimeType, DelegatingType, Shuffle {
    /**
     * Appends the encoding of {@code text[from, to)} to {@code key}. It must keep the invariant in the package comment.
     *
     * @return false if the value is invalid for this type; the caller must then discard whatever was appended
     */
    boolean encode(byte[] text, int from, int to, KeyBuffer key);

    default boolean encode(String text, KeyBuffer key) {
        byte[] bytes = text.getBytes(UTF_8);
        return encode(bytes, 0, bytes.length, key);
    }

    default boolean accepts(String text) {
        return encode(text, new KeyBuffer());
    }

    /** Whether every text is a valid value. If not, surrounding spaces are ignored, and placeholders like NA are null. */
    default boolean takesAnyText() {
        return false;
    }

    /** The variant of this type for {@code ignore-case}. */
    default KeyType ignoringCase() {
        return this;
    }

    /** Describes a valid value, to complete the message "... is not": for example "an IP address". */
    String expectation();

    /** Like {@link #expectation()}, but may be specific to what is wrong with {@code invalid}. */
    default String expectationOf(String invalid) {
        return expectation();
    }

    /** Other formats of this type that accept {@code invalid}, to suggest in an error. */
    default List<KeyType> formatsAccepting(String invalid) {
        return List.of();
    }
}
