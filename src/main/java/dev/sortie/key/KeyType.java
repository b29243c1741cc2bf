package dev.sortie.key;

import dev.sortie.problem.Category;
import dev.sortie.problem.Problem;
import org.jspecify.annotations.Nullable;

/** An order of values. Immutable and thread-safe; {@code toString} gives the type as it is written in {@code by}. */
public interface KeyType {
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

    /** What a value must be, to end the sentence "This is not ...". */
    String expectation();

    /** The type that {@code by} names, with what stood in brackets after the name. */
    static KeyType named(String name, @Nullable String argument) {
        return switch (argument == null ? name : name + "()") {
            case "text" -> new TextType();
            case "number" -> new NumberType();
            case "time" -> new TimeType();
            default ->
                throw Category.BAD_REQUEST.because(
                        Problem.quote(argument == null ? name : name + "(" + argument + ")")
                                + " in by is no type or modifier. The types are text, number and time; the modifiers are asc,"
                                + " desc, nulls-first and nulls-last. Put a field's name in single quotes if it holds a colon.");
        };
    }
}
