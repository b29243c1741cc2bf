package dev.sortie.job.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sortie.record.value.ByteSize;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The named values of a request, from a query string or a command line. Each is checked as it is read. */
public final class Parameters {
    private static final Pattern DURATION = Pattern.compile("([0-9]{1,9})([smhd])");
    private static final Map<String, ChronoUnit> UNITS =
            Map.of("s", ChronoUnit.SECONDS, "m", ChronoUnit.MINUTES, "h", ChronoUnit.HOURS, "d", ChronoUnit.DAYS);

    private final Map<String, List<String>> values;
    private final Set<String> known = new TreeSet<>();

    public Parameters(Map<String, List<String>> values) {
        this.values = values;
    }

    public List<String> all(String name) {
        known.add(name);
        return values.getOrDefault(name, List.of());
    }

    public Optional<String> text(String name) {
        List<String> given = all(name);
        if (given.size() > 1) {
            throw ErrorCode.INVALID_PARAMETER.because(name + " is given more than once.");
        }
        return given.isEmpty() ? Optional.empty() : Optional.of(given.getFirst());
    }

    /** The parsed value of a parameter, or null if it is not given. */
    public <T> @Nullable T parsed(String name, Function<String, T> parser) {
        return text(name).map(parser).orElse(null);
    }

    public Optional<Long> number(String name, long min, long max) {
        return text(name).map(text -> {
            if (!text.matches("[0-9]{1,18}") || Long.parseLong(text) < min || Long.parseLong(text) > max) {
                String upTo = max == Long.MAX_VALUE ? ", of at most 18 digits" : " to " + max;
                throw refuse(name, text, "a whole number from " + min + upTo);
            }
            return Long.parseLong(text);
        });
    }

    public Optional<Duration> duration(String name, Duration min, Duration max) {
        return text(name).map(text -> {
            Matcher parts = DURATION.matcher(text);
            Duration time = parts.matches()
                    ? Duration.of(Long.parseLong(parts.group(1)), requireNonNull(UNITS.get(parts.group(2))))
                    : null;
            if (time == null || time.compareTo(min) < 0 || time.compareTo(max) > 0) {
                throw refuse(
                        name,
                        text,
                        "a time such as 90s, 30m or 24h, from " + min.toSeconds() + "s to " + max.toSeconds() + "s");
            }
            return time;
        });
    }

    /** A positive number of bytes, such as {@code 128MB}. Units are powers of 1024, as in the settings. */
    public Optional<Long> size(String name) {
        return text(name).map(text -> {
            byte[] ascii = text.getBytes(UTF_8);
            BigDecimal size = ByteSize.read(ascii, 0, ascii.length);
            if (size == null
                    || size.compareTo(BigDecimal.ONE) < 0
                    || size.toBigInteger().bitLength() > 50) {
                throw refuse(name, text, "a size such as 500KB, 128MB or 2GB");
            }
            return size.longValue();
        });
    }

    /** All parameters as they were given, by name. */
    public Map<String, List<String>> given() {
        return new TreeMap<>(values);
    }

    /** One of the choices, each of which is written as its {@code toString} in any letter case. */
    public <T> Optional<T> choice(String name, List<T> choices) {
        return text(name).map(text -> {
            List<String> words = choices.stream()
                    .map(choice -> String.valueOf(choice).toLowerCase(Locale.ROOT))
                    .toList();
            String word = text.toLowerCase(Locale.ROOT);
            if (!words.contains(word)) {
                throw refuse(name, text, "one of " + String.join(", ", words));
            }
            return choices.get(words.indexOf(word));
        });
    }

    /** Rejects any parameter that has not been read. */
    public void refuseOthers() {
        for (String name : values.keySet()) {
            if (!known.contains(name)) {
                String valid =
                        known.isEmpty() ? "This call takes none." : "There are " + String.join(", ", known) + ".";
                throw ErrorCode.INVALID_PARAMETER.because(
                        "There is no parameter " + Problem.quote(name) + " here. " + valid);
            }
        }
    }

    public static ProblemException refuse(String name, String value, String expected) {
        return ErrorCode.INVALID_PARAMETER.because(name + "=" + Problem.quote(value) + " is not " + expected + ".");
    }
}
