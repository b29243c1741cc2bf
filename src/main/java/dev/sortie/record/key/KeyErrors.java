package dev.sortie.record.key;

import static dev.sortie.record.key.KeyTypes.IP;
import static dev.sortie.record.key.KeyTypes.SEMVER;
import static dev.sortie.record.key.KeyTypes.SIZE;
import static dev.sortie.record.key.KeyTypes.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.record.value.Zones;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Builds the errors about a key's values. Each names the key, and lists the {@code by} values it suggests as fixes. */
public final class KeyErrors {

    /** Letters with whole numbers, or numbers in several parts: {@code 12A}, {@code 12 bis}, {@code 10-12}, {@code 1.2.3}. */
    private static final Pattern CODE = Pattern.compile(
            "[\\p{L}#_-]*[0-9]+[\\p{L}/_-][\\p{L}0-9/_-]*|[\\p{L}#_-]+[0-9]+|[0-9]+ (\\p{L}|bis|ter)|v?[0-9]+\\.[0-9]+\\.[0-9]\\S*");

    /** The start of an array, or of an object up to its first member's value. */
    private static final Pattern FIRST_STEP = Pattern.compile("\\G\\s*(?:\\[|\\{\\s*\"([^\"\\\\\\p{Cntrl}]+)\"\\s*:)");

    /** Only this much of a value is examined for suggestions. */
    private static final int MAX_LENGTH = 200;

    private static final int MAX_STEPS = 4;

    private KeyErrors() {}

    /** For a value that does not fit the key's type. */
    static ProblemException invalid(SortKey key, String text) {
        KeySpec spec = key.spec();
        List<KeyType> others = text.length() > MAX_LENGTH ? List.of() : typesThatRead(key.type(), text);
        String detail = Problem.quote(text) + " is not " + key.type().expectationOf(text)
                + (key.inferred() ? ", unlike the first values of this key." : ".")
                + (key.type().toString().startsWith("time") ? zoneNote(text) : "")
                + " Fix it, " + (others.isEmpty() ? "" : "read it with " + offers(spec, others) + ", ")
                + "sort as text with " + spec.withType(TEXT).inQuery()
                + ", or keep such records at the end with invalid=last." + centuryNote(others);
        return withFixes(ErrorCode.INVALID_RECORD.because(detail), spec, others).fixedBy("invalid", "last");
    }

    private static List<KeyType> typesThatRead(KeyType type, String text) {
        if (type.equals(SEMVER)) {
            return List.of(KeyTypes.NATURAL);
        }
        if (!(type instanceof NumberType)) {
            return type.formatsAccepting(text);
        }
        // Suggest size only with a unit: 1.5 among decimal commas needs another number format instead.
        boolean endsInUnit = Character.isLetter(text.charAt(text.length() - 1));
        List<KeyType> types = new ArrayList<>(endsInUnit ? List.of(SIZE, IP, SEMVER) : List.of(IP, SEMVER));
        types.removeIf(other -> !other.accepts(text));
        if (!types.contains(SIZE)) {
            types.addAll(type.formatsAccepting(text));
        }
        if (!types.contains(IP) && CODE.matcher(text).matches()) {
            types.add(KeyTypes.NATURAL);
        }
        return types;
    }

    /** For a value to which the {@code candidates} give different meanings, such as {@code 01/02/2024}. */
    public static ProblemException ambiguous(KeySpec spec, String text, List<KeyType> candidates) {
        List<KeyType> offered = new ArrayList<>(candidates);
        if (SEMVER.accepts(text)) {
            offered.add(SEMVER);
        }
        String detail = Problem.quote(text) + " can be read in more than one way, and the first records do not show"
                + " which is meant. Choose with " + offers(spec, offered) + " or, to sort it as text, "
                + spec.withType(TEXT).inQuery() + " for this key." + centuryNote(candidates);
        return withFixes(ErrorCode.AMBIGUOUS_INPUT.because(detail), spec, offered);
    }

    /** For a time in an unsupported format. {@code patterns} are the types that can parse it, if any. */
    public static ProblemException unsupportedTime(KeySpec spec, String text, List<KeyType> patterns) {
        String advice = patterns.isEmpty()
                ? "Rewrite it as in 2024-01-31T10:00:00Z, give a java.time pattern for English names and ASCII digits"
                        + " with " + spec.parameter() + "=" + spec.field() + ":time(PATTERN)"
                : "Read it with " + offers(spec, patterns);
        String detail = Problem.quote(text) + " looks like a time, in a format that is not known." + zoneNote(text)
                + " " + advice + ", or sort it as text with "
                + spec.withType(TEXT).inQuery() + ".";
        return withFixes(ErrorCode.AMBIGUOUS_INPUT.because(detail), spec, patterns);
    }

    /** For a number in an unsupported format. {@code types} are those that order it correctly, if any. */
    public static ProblemException unsupportedNumber(KeySpec spec, String text, List<KeyType> types) {
        String advice = types.isEmpty()
                ? "Rewrite the values as plain numbers, with ASCII digits and in one unit"
                : "Read it with " + offers(spec, types);
        String detail = Problem.quote(text) + " looks like a number, in a format that is not known. " + advice
                + ", or sort as text with " + spec.withType(TEXT).inQuery() + ".";
        return withFixes(ErrorCode.AMBIGUOUS_INPUT.because(detail), spec, types);
    }

    /** For a JSON array or object. Suggests the path to the first scalar inside it. */
    static ProblemException compound(SortKey key, Value value) {
        KeySpec spec = key.spec();
        String start = new String(value.bytes(), value.from(), Math.min(value.to() - value.from(), MAX_LENGTH), UTF_8);
        List<String> steps = FIRST_STEP
                .matcher(start)
                .results()
                .limit(MAX_STEPS)
                .map(step -> step.group(1) == null ? "0" : step.group(1))
                .toList();
        List<String> path = new ArrayList<>(spec.field().path());
        path.addAll(steps);
        KeyType type = key.inferred() ? null : spec.type();
        KeySpec inside = spec.withField(new Field(path)).withType(type);
        String detail = "The field holds " + (start.startsWith("[") ? "an array" : "an object")
                + ", which has no order. Give a path into it" + (steps.isEmpty() ? "" : ", such as " + inside.inQuery())
                + ", or keep such records at the end with invalid=last. A record without that path has no value.";
        ProblemException problem = ErrorCode.INVALID_RECORD.because(detail).forKey(spec.toString());
        return (steps.isEmpty() ? problem : problem.fixedBy(spec.parameter(), inside.toString()))
                .fixedBy("invalid", "last");
    }

    private static String zoneNote(String text) {
        String zone = Zones.ambiguousIn(text);
        return zone == null
                ? ""
                : " The zone name " + zone + " does not stand for one known offset; an offset such as +01:00 does.";
    }

    private static String centuryNote(List<KeyType> candidates) {
        int first = TimeType.FIRST_YEAR;
        boolean applies = candidates.stream().anyMatch(TimeType.candidates(first)::contains);
        String range = first + " to " + (first + 99);
        return applies
                ? " from-" + first + " puts two-digit years in " + range + "; any other first year will do."
                : "";
    }

    private static String offers(KeySpec spec, List<KeyType> types) {
        return types.stream().map(type -> spec.withType(type).inQuery()).collect(Collectors.joining(" or "));
    }

    /** Adds the key's name to {@code error}, and as fixes the key with each of {@code types} and then with text. */
    public static ProblemException withFixes(ProblemException error, KeySpec spec, List<KeyType> types) {
        ProblemException problem = error.forKey(spec.toString());
        for (KeyType type : types) {
            problem = problem.fixedBy(spec.parameter(), spec.withType(type).toString());
        }
        return problem.fixedBy(spec.parameter(), spec.withType(TEXT).toString());
    }
}
