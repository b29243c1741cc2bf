package dev.sortie.record.key;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An order of values. Immutable and thread-safe; {@code toString} gives the type as it is written in {@code by}. */
public sealed interface KeyType permits TextType, NumberType, TimeType, DelegatingType {
    /**
     * Puts the bytes of a value, which keep the invariant of this package.
     *
     * @return false if the value does not fit the type; what was put is then to be dropped
     */
    boolean encode(byte[] text, int from, int to, KeyBuffer key);

    /** Whether any text is a value. If not, spaces around it are ignored, and words like {@code NA} mean no value. */
    default boolean takesAnyText() {
        return false;
    }

    /** The type under {@code ignore-case}. */
    default KeyType ignoringCase() {
        return this;
    }

    /** What a value must be, to end the sentence "This is not ...". */
    String expectation();

    /** The same, for a value that does not fit. */
    default String expectationOf(String invalid) {
        return expectation();
    }

    /** Other spellings of this type that read a value which this one does not. */
    default List<KeyType> formatsAccepting(String invalid) {
        return List.of();
    }

    /** The type that {@code by} names, with what stood in brackets after the name. */
    static KeyType named(String name, @Nullable String argument) {
        KeyType type = argument == null
                ? named(name)
                : switch (name) {
                    case "text" -> DelegatingType.collated(argument);
                    case "number" -> NumberType.parse(argument);
                    case "time" -> TimeType.parse(argument);
                    default -> null;
                };
        if (type == null) {
            throw ErrorCode.INVALID_PARAMETER.because(
                    Problem.quote(argument == null ? name : name + "(" + argument + ")")
                            + " in by is no type or modifier. The types are text, text(LANGUAGE), number, number(decimal-comma),"
                            + " time, time(PATTERN), natural, semver, ip and size; the modifiers are asc, desc, nulls-first,"
                            + " nulls-last and ignore-case. Put a field's name in single quotes if it holds a colon.");
        }
        return type;
    }

    private static @Nullable KeyType named(String name) {
        return switch (name) {
            case "text" -> new TextType();
            case "number" -> NumberType.PLAIN;
            case "time" -> TimeType.PLAIN;
            case "natural" -> DelegatingType.NATURAL;
            case "semver" -> DelegatingType.SEMVER;
            case "ip" -> DelegatingType.IP;
            case "size" -> DelegatingType.SIZE;
            default -> null;
        };
    }
}
