package dev.sortie.record.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.record.value.Zones;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The problems that a key's values raise. Each names its key, and lists as fixes the {@code by} that its detail advises. */
public final class KeyErrors {
    private static final KeyType TEXT = new TextType();

    /** Letters with whole numbers, or numbers in several parts: {@code 12A}, {@code 12 bis}, {@code 10-12}, {@code 1.2.3}. */
    private static final Pattern CODE = Pattern.compile(
            "[\\p{L}#_-]*[0-9]+[\\p{L}/_-][\\p{L}0-9/_-]*|[\\p{L}#_-]+[0-9]+|[0-9]+ (\\p{L}|bis|ter)|v?[0-9]+\\.[0-9]+\\.[0-9]\\S*");

    /** The start of an array, or of an object up to its first member's value. */
    private static final Pattern FIRST_STEP = Pattern.compile("\\G\\s*(?:\\[|\\{\\s*\"([^\"\\\\\\p{Cntrl}]+)\"\\s*:)");

    /** Advice is drawn from no more of a value than this. */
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
                + "sort as text with by=" + spec.withType(TEXT)
                + ", or keep such records at the end with invalid=last." + centuryNote(others);
        return refuse(spec, detail, others).fixedBy("invalid", "last");
    }

    private static List<KeyType> typesThatRead(KeyType type, String text) {
        if (type.equals(DelegatingType.SEMVER)) {
            return List.of(DelegatingType.NATURAL);
        }
        if (!(type instanceof NumberType)) {
            return type.formatsAccepting(text);
        }
        // A size that is a plain number, like 1.5 among decimal commas, wants another spelling.
        boolean endsInUnit = Character.isLetter(text.charAt(text.length() - 1));
        List<KeyType> types = new ArrayList<>();
        Stream.of(DelegatingType.SIZE, DelegatingType.IP, DelegatingType.SEMVER)
                .filter(other -> endsInUnit || !other.equals(DelegatingType.SIZE))
                .filter(other -> SortKey.fits(other, text, new KeyBuffer()))
                .forEach(types::add);
        if (!types.contains(DelegatingType.SIZE)) {
            types.addAll(type.formatsAccepting(text));
        }
        if (!types.contains(DelegatingType.IP) && CODE.matcher(text).matches()) {
            types.add(DelegatingType.NATURAL);
        }
        return types;
    }

    /** For a value that each of these readings takes differently. */
    public static ProblemException ambiguous(KeySpec spec, String text, List<KeyType> candidates) {
        List<KeyType> offered = new ArrayList<>(candidates);
        if (SortKey.fits(DelegatingType.SEMVER, text, new KeyBuffer())) {
            offered.add(DelegatingType.SEMVER);
        }
        return refuse(
                spec,
                Problem.quote(text) + " can be read in more than one way, and the first records do not show which is"
                        + " meant. Choose with " + offers(spec, offered) + " or, to sort it as text, by="
                        + spec.withType(TEXT) + " for this key." + centuryNote(candidates),
                offered);
    }

    /** For a time in a spelling that is not read, with the patterns that read it. */
    public static ProblemException unsupportedTime(KeySpec spec, String text, List<KeyType> patterns) {
        String advice = patterns.isEmpty()
                ? "Rewrite it as in 2024-01-31T10:00:00Z, give a java.time pattern for English names and ASCII digits"
                        + " with by=" + spec.field() + ":time(PATTERN)"
                : "Read it with " + offers(spec, patterns);
        return refuse(
                spec,
                Problem.quote(text) + " looks like a time, in a spelling that is not known." + zoneNote(text) + " "
                        + advice + ", or sort it as text with by=" + spec.withType(TEXT) + ".",
                patterns);
    }

    /** For a number in a spelling that is not read, with the types that put it in order. */
    public static ProblemException unsupportedNumber(KeySpec spec, String text, List<KeyType> types) {
        String advice = types.isEmpty()
                ? "Rewrite the values as plain numbers, with ASCII digits and in one unit"
                : "Read it with " + offers(spec, types);
        return refuse(
                spec,
                Problem.quote(text) + " looks like a number, in a spelling that is not known. " + advice
                        + ", or sort as text with by=" + spec.withType(TEXT) + ".",
                types);
    }

    /** For an array or an object. The path that it advises leads to the first value inside. */
    static ProblemException compound(SortKey key, Value value) {
        KeySpec spec = key.spec();
        String start = new String(value.bytes(), value.from(), Math.min(value.to() - value.from(), MAX_LENGTH), UTF_8);
        List<String> steps = FIRST_STEP
                .matcher(start)
                .results()
                .limit(MAX_STEPS)
                .map(step -> step.group(1) == null ? "0" : step.group(1))
                .toList();
        List<String> path =
                Stream.concat(spec.field().path().stream(), steps.stream()).toList();
        KeySpec inside = new KeySpec(
                new Field(path),
                key.inferred() ? null : spec.type(),
                spec.descending(),
                spec.nullsFirst(),
                spec.ignoreCase());
        ProblemException problem = ErrorCode.INVALID_RECORD
                .because(
                        "The field holds " + (start.startsWith("[") ? "an array" : "an object")
                                + ", which has no order. "
                                + (steps.isEmpty()
                                        ? "Give a path into it"
                                        : "Give a path into it, such as by=" + inside)
                                + ", or keep such records at the end with invalid=last. A record without that path has no value.")
                .forKey(spec.toString());
        return (steps.isEmpty() ? problem : problem.fixedBy("by", inside.toString())).fixedBy("invalid", "last");
    }

    private static String zoneNote(String text) {
        String zone = Zones.ambiguousIn(text);
        return zone == null
                ? ""
                : " The zone name " + zone + " does not stand for one known offset; an offset such as +01:00 does.";
    }

    private static String centuryNote(List<KeyType> candidates) {
        int first = TimeType.FIRST_YEAR;
        return candidates.stream()
                        .anyMatch(type ->
                                type instanceof TimeType time && time.parser().firstYear() == first)
                ? " from-" + first + " puts two-digit years in " + first + " to " + (first + 99)
                        + "; any other first year will do."
                : "";
    }

    private static String offers(KeySpec spec, List<KeyType> types) {
        return types.stream().map(type -> "by=" + spec.withType(type)).collect(Collectors.joining(" or "));
    }

    /** The fixes are the key with each of these types, and then as text. */
    private static ProblemException refuse(KeySpec spec, String detail, List<KeyType> types) {
        ProblemException problem = ErrorCode.INVALID_RECORD.because(detail).forKey(spec.toString());
        for (KeyType type : types) {
            problem = problem.fixedBy("by", spec.withType(type).toString());
        }
        return problem.fixedBy("by", spec.withType(TEXT).toString());
    }
}
