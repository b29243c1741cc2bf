package dev.sortie.job.request;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The named values of a request, from a query string or a command line. Each is checked as it is read. */
public final class Parameters {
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
