package dev.sortie.record.key;

import dev.sortie.record.value.ByteSize;
import dev.sortie.record.value.IpAddress;
import dev.sortie.record.value.NaturalOrder;
import dev.sortie.record.value.SemanticVersion;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The key types that {@code by} can name. To add one, write its parser in {@code record.value}, define a constant like
 * {@link #IP}, and list the type in {@link #ALL} and in the error message of {@link #named}.
 */
public final class KeyTypes {
    public static final KeyType TEXT = new TextType();
    public static final KeyType NATURAL = DelegatingType.ranked("natural", "text", true, NaturalOrder::rank);
    public static final KeyType SEMVER =
            DelegatingType.ranked("semver", "a version like 1.4.0-rc.2", false, SemanticVersion::rank);
    public static final KeyType IP = DelegatingType.ranked("ip", "an IP address", false, IpAddress::rank);
    public static final KeyType SIZE = DelegatingType.of("size", "a size like 1.5M", (text, from, to, key) -> {
        BigDecimal size = ByteSize.read(text, from, to);
        return size != null && NumberType.PLAIN.encode(size.toString(), key);
    });
    private static final List<KeyType> ALL = List.of(TEXT, NumberType.PLAIN, TimeType.PLAIN, NATURAL, SEMVER, IP, SIZE);

    private KeyTypes() {}

    /** The type written as {@code name}, or as {@code name(argument)} if {@code argument} is not null. */
    static KeyType named(String name, @Nullable String argument) {
        KeyType type = argument == null ? withoutArgument(name) : withArgument(name, argument);
        if (type == null) {
            String written = Problem.quote(argument == null ? name : name + "(" + argument + ")");
            throw ErrorCode.INVALID_PARAMETER.because(written + " in by is not a type or modifier. The types are text,"
                    + " text(LANGUAGE), number, number(decimal-comma), time, time(PATTERN), natural, semver, ip and size;"
                    + " the modifiers are asc, desc, nulls-first, nulls-last, ignore-case and as-written."
                    + " Put a field's name in single quotes if it holds a colon.");
        }
        return type;
    }

    private static @Nullable KeyType withoutArgument(String name) {
        return ALL.stream().filter(t -> name.equals(t.toString())).findAny().orElse(null);
    }

    private static @Nullable KeyType withArgument(String name, String argument) {
        return switch (name) {
            case "text" -> DelegatingType.collated(argument);
            case "number" -> NumberType.parse(argument);
            case "time" -> TimeType.parse(argument);
            case "shuffle" -> argument.matches("[0-9]{1,18}") ? new Shuffle(Long.parseLong(argument)) : null;
            default -> null;
        };
    }
}
