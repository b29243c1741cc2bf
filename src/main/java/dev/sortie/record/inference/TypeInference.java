package dev.sortie.record.inference;

import dev.sortie.record.key.KeyBuffer;
import dev.sortie.record.key.KeyErrors;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.KeyType;
import dev.sortie.record.key.NumberType;
import dev.sortie.record.key.NumberType.Mark;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.key.TextType;
import dev.sortie.record.key.TimeType;
import dev.sortie.record.key.Value;
import dev.sortie.record.value.MonthNames;
import dev.sortie.record.value.NumberSyntax;
import dev.sortie.record.value.Placeholders;
import dev.sortie.record.value.UnsupportedNumbers;
import dev.sortie.record.value.UnsupportedTimes;
import dev.sortie.runtime.error.ProblemException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Settles one key's type from its first values: number or time if more than half are such, else text. Placeholders have no
 * vote. The values settle the spelling too: the reading that fits most of them. Where two fit equally and disagree, or most
 * values are in a spelling that is not read, the caller is asked. The manual has the rules in a table, under "Inferred types".
 */
public final class TypeInference {
    /**
     * How far real values are looked for after a few repeated words. Those are more often a column of text, and all that is
     * read here must be kept to be read again.
     */
    private static final int MAX_VALUES_AHEAD = 100_000;

    private static final int MAX_BYTES_AHEAD = 8 << 20;

    private final KeySpec spec;
    private final boolean semicolons;
    private final KeyBuffer scratch = new KeyBuffer();

    /** The values on which readings are tried: all that hold a digit, but for those counted below. */
    private final List<SampleValue> values = new ArrayList<>();

    private final WordCounts words = new WordCounts();

    /** How many values were neither missing nor null. */
    private int seen;

    private int jsonNumbers;

    /** Arrays and objects fit no type. The sort refuses them in their turn, with their line. */
    private int compounds;

    /** The times of RFC 3339. Every reading takes them alike, so they have a say in the type, but not in its spelling. */
    private int standardTimes;

    /** Semicolons between cells hint at decimal commas, so they leave {@code 1,234} in doubt. */
    public TypeInference(KeySpec spec, boolean semicolons) {
        this.spec = spec;
        this.semicolons = semicolons;
    }

    /** Counts a value in, unless it stands for none. */
    public void add(Value value) {
        if (!dependsOnValues() || value.kind() == Value.Kind.MISSING || value.kind() == Value.Kind.NULL) {
            return;
        }
        seen++;
        if (value.kind() == Value.Kind.COMPOUND) {
            compounds++;
            return;
        }
        SampleValue sample = new SampleValue(value, scratch);
        if (sample.isRfc3339()) {
            standardTimes++;
        } else if (Placeholders.isKnown(sample.text) || Placeholders.isWord(sample.text)) {
            words.add(sample);
        } else if (value.kind() == Value.Kind.LITERAL && sample.fits(NumberType.PLAIN)) {
            jsonNumbers++;
        } else {
            values.add(sample);
        }
    }

    private int counted() {
        return jsonNumbers + compounds + standardTimes + values.size() + words.counted();
    }

    private boolean isMajority(long count) {
        return count * 2 > counted();
    }

    /** Whether values have a say, in the type or in its spelling. */
    public boolean dependsOnValues() {
        return spec.type() == null
                || TimeType.PLAIN.equals(spec.type())
                || (spec.type() instanceof NumberType number && number.unit().isEmpty());
    }

    /** Whether the key's type is declared, or it has had a value that is more than a known placeholder. */
    public boolean canInfer() {
        return spec.type() != null || counted() > 0 || words.mayBeText();
    }

    /** Whether the sample must go on to the first real values, when so many bytes of the input have been read. */
    public boolean needsValues(long bytesRead) {
        return !canInfer()
                || (spec.type() == null && counted() == 0 && seen < MAX_VALUES_AHEAD && bytesRead < MAX_BYTES_AHEAD);
    }

    /**
     * The key with its type and spelling.
     *
     * @throws ProblemException if the spelling stays in doubt
     */
    public SortKey infer() {
        if (!dependsOnValues()) {
            return new SortKey(spec, false);
        }
        KeyType type = switch (spec.type()) {
            case null -> inferType();
            case NumberType declared -> new NumberType(declared.mark(), unit(numbersByUnit()));
            default -> declaredTime();
        };
        return new SortKey(spec.withType(type), spec.type() == null);
    }

    private KeyType inferType() {
        if (words.areMonths(jsonNumbers + standardTimes + values.size())) {
            return TimeType.MONTH;
        }
        TypeChecks checks = new TypeChecks(spec, values, counted());
        Map<String, Integer> numbers = numbersByUnit();
        if (isMajority(jsonNumbers + sum(numbers))) {
            KeyType number = number(unit(numbers));
            return jsonNumbers == 0 && checks.areCodes(number) ? new TextType() : number;
        }
        KeyType time = timeOfMajority();
        if (time != null) {
            return checks.areVersions() ? new TextType() : time.equals(TimeType.PLAIN) ? time() : time;
        }
        checks.rejectUnsupportedTimes(standardTimes);
        checks.rejectUnsupportedNumbers(jsonNumbers);
        return new TextType();
    }

    private KeyType declaredTime() {
        if (words.areMonths(standardTimes + values.size())) {
            return TimeType.MONTH;
        }
        KeyType time = timeOfMajority();
        if (time == null) {
            new TypeChecks(spec, values, counted()).rejectUnsupportedTimes(standardTimes);
        }
        return time == null || time.equals(TimeType.PLAIN) ? time() : time;
    }

    /** The kind of time that most values are: plain for dates, whose order is still open. Null if there is none. */
    private @Nullable KeyType timeOfMajority() {
        List<KeyType> candidates = TimeType.candidates(TimeType.FIRST_YEAR);
        if (isMajority(standardTimes + count(sample -> sample.fitsAny(candidates)))) {
            return TimeType.PLAIN;
        }
        if (isMajority(countAccepted(TimeType.CLOCK))) {
            return TimeType.CLOCK;
        }
        return isMajority(countAccepted(TimeType.NO_YEAR)) ? TimeType.NO_YEAR : null;
    }

    /**
     * How many of the values are numbers under either mark, for each unit and for none. A word joined to its number is
     * a unit only if all values are numbers and none has another, since {@code 12A} and {@code 7B} are codes.
     * Nor is it one among more words than numbers, as in {@code S}, {@code M}, {@code 2XL}, unless it is a common unit.
     */
    private Map<String, Integer> numbersByUnit() {
        Map<String, Integer> numbers = new LinkedHashMap<>();
        Map<String, List<KeyType>> candidates = new HashMap<>();
        Set<String> joined = new HashSet<>();
        boolean amongWords = false;
        for (SampleValue sample : values) {
            String unit = sample.unit();
            List<KeyType> types = candidates.computeIfAbsent(
                    unit, _ -> List.of(new NumberType(Mark.POINT, unit), new NumberType(Mark.COMMA, unit)));
            if (sample.fitsAny(types) && (unit.isEmpty() || !isPartOfTime(unit, sample))) {
                numbers.merge(unit, 1, Integer::sum);
                if (NumberSyntax.endsInJoinedWord(sample.text, unit)) {
                    joined.add(unit);
                    amongWords |= words.total() > values.size() && !UnsupportedNumbers.matches(sample.text);
                }
            }
        }
        boolean allNumbers = sum(numbers) == values.size() + standardTimes;
        if (!allNumbers
                || amongWords
                || candidates.keySet().stream().filter(unit -> !unit.isEmpty()).count() > 1) {
            numbers.keySet().removeAll(joined);
        }
        return numbers;
    }

    /** Whether what would be a unit is the month of {@code 2024 APR} or {@code 3 May}, or the half of a day. */
    private static boolean isPartOfTime(String unit, SampleValue sample) {
        return MonthNames.isName(unit) ? UnsupportedTimes.matches(sample.text) : sample.fits(TimeType.CLOCK);
    }

    /** The commonest unit. Unless it is a currency, half the numbers must have it: {@code 3 million} among 5 and 7 is no 3. */
    private String unit(Map<String, Integer> numbers) {
        int all = jsonNumbers + sum(numbers);
        return numbers.entrySet().stream()
                .filter(unit -> !unit.getKey().isEmpty())
                .filter(unit -> NumberSyntax.isCurrency(unit.getKey()) || unit.getValue() * 2 >= all)
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse("");
    }

    private static int sum(Map<String, Integer> counts) {
        return counts.values().stream().mapToInt(Integer::intValue).sum();
    }

    private KeyType number(String unit) {
        KeyType point = new NumberType(Mark.POINT, unit);
        KeyType comma = new NumberType(Mark.COMMA, unit);
        List<KeyType> best = bestCandidates(List.of(point, comma));
        if (best.size() == 1 || !semicolons) {
            return best.getFirst();
        }
        return requireUnambiguous(new NumberType(Mark.EITHER, unit), best);
    }

    private KeyType time() {
        List<KeyType> best = bestCandidates(TimeType.candidates(0));
        List<KeyType> withShortYears = bestCandidates(TimeType.candidates(TimeType.FIRST_YEAR));
        KeyType chosen = best.size() == 1 ? best.getFirst() : TimeType.PLAIN;
        // The plain type counts too, or the year-first reading would win by taking both 31/01/2024 and 01/30/2024.
        return countAccepted(withShortYears.getFirst())
                        > Math.max(countAccepted(best.getFirst()), countAccepted(TimeType.PLAIN))
                ? requireUnambiguous(chosen, withShortYears)
                : requireUnambiguous(chosen, best);
    }

    /** The readings that fit the most values. */
    private List<KeyType> bestCandidates(List<KeyType> candidates) {
        return candidates.stream()
                .collect(Collectors.groupingBy(this::countAccepted, TreeMap::new, Collectors.toList()))
                .lastEntry()
                .getValue();
    }

    /** Refuses the type if some value does not fit it, but does fit one of the readings. */
    private KeyType requireUnambiguous(KeyType type, List<KeyType> candidates) {
        for (SampleValue sample : values) {
            if (!sample.fits(type) && sample.fitsAny(candidates)) {
                throw KeyErrors.ambiguous(spec, sample.text, candidates);
            }
        }
        return type;
    }

    private long countAccepted(KeyType type) {
        return count(sample -> sample.fits(type));
    }

    private long count(Predicate<SampleValue> test) {
        int count = 0;
        for (SampleValue sample : values) {
            count += test.test(sample) ? 1 : 0;
        }
        return count;
    }
}
