package dev.sortie.record.inference;

import dev.sortie.record.format.Layout;
import dev.sortie.record.key.KeyBuffer;
import dev.sortie.record.key.KeyErrors;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.KeyType;
import dev.sortie.record.key.KeyTypes;
import dev.sortie.record.key.NumberType;
import dev.sortie.record.key.NumberType.Mark;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.key.TimeType;
import dev.sortie.record.key.Value;
import dev.sortie.record.value.MonthNames;
import dev.sortie.record.value.NumberSyntax;
import dev.sortie.record.value.Placeholders;
import dev.sortie.record.value.UnsupportedNumbers;
import dev.sortie.record.value.UnsupportedTimes;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Infers one key's type from its first values: number or time if more than half parse as one, otherwise text. Placeholders
 * such as NA are not counted. The format (decimal mark, unit, date order) is the candidate that accepts the most values.
 * If two candidates tie and disagree on a value, the input is rejected as ambiguous.
 *
 * <p>For example, {@code 01/02/2024, 13/02/2024, NA} gives {@code time(day-first)}, since month-first fails on the second
 * value. Without that value the two orders tie, and the request must choose.
 */
final class TypeInference {
    static final int SAMPLE_RECORDS = 1000;
    /**
     * Limits on the search for a number or time after only a few repeated words, such as "pending". Such a column is
     * usually text, and everything read ahead must be kept to be read again.
     */
    private static final int MAX_VALUES_AHEAD = 100_000;

    private static final int MAX_BYTES_AHEAD = 8 << 20;

    private final KeySpec spec;
    private final boolean semicolons;
    private final KeyBuffer scratch = new KeyBuffer();

    /** The values on which candidates are tried: those with a digit, except JSON numbers and RFC 3339 times. */
    private final List<SampleValue> values = new ArrayList<>();

    private final WordCounts words = new WordCounts();

    /** How many values were neither missing nor null. */
    private int seen;

    private int jsonNumbers;

    /** Arrays and objects count against every type. The sort rejects them later, with their line number. */
    private int compounds;

    /** RFC 3339 times. All date orders parse them alike, so they count towards the type but not its format. */
    private int standardTimes;
    /** The record number and byte offset at which this key's sampling window starts. */
    private long firstRecord;

    private long firstOffset;
    private boolean closed;

    /** {@code semicolons} as delimiters hint at decimal commas, which makes 1,234 ambiguous. */
    TypeInference(KeySpec spec, boolean semicolons) {
        this.spec = spec;
        this.semicolons = semicolons;
    }

    /**
     * Takes the value of record number {@code record}, which ends at byte {@code offset}, and returns whether more are
     * wanted. The window is {@link #SAMPLE_RECORDS} records or one sample's length. If it passes without a usable value,
     * it restarts at the first such value. {@code value} is null for a malformed record.
     */
    boolean offer(@Nullable Value value, long record, long offset) {
        if (closed) {
            return false;
        }
        if (value != null) {
            add(value);
        }
        boolean full = record + 1 - firstRecord >= SAMPLE_RECORDS || offset - firstOffset >= InputSample.LENGTH;
        if (needsValues(offset) && (full || firstRecord > 0)) {
            firstRecord = record + 1;
            firstOffset = offset;
        }
        closed = full && !needsValues(offset);
        return !closed;
    }

    /** Fails if the first part of a job had no value from which to infer the type for the later parts. */
    void requireValue(Collection<String> fieldsSeen) {
        if (!canInfer()) {
            String detail = "The first input has no value for the key "
                    + Problem.quote(spec.field().toString()) + ", so its type is not known. Give it one, such as "
                    + spec.parameter() + "=" + spec.field() + ":number, or correct its name."
                    + Layout.describeFields(fieldsSeen);
            throw KeyErrors.withFixes(
                    ErrorCode.AMBIGUOUS_INPUT.because(detail), spec, List.of(NumberType.PLAIN, TimeType.PLAIN));
        }
    }

    /** Counts {@code value}, unless it is missing or null. */
    void add(Value value) {
        if (!dependsOnValues() || value.kind() == Value.Kind.MISSING || value.kind() == Value.Kind.NULL) {
            return;
        }
        seen++;
        if (value.kind() == Value.Kind.COMPOUND) {
            compounds++;
            return;
        }
        SampleValue sample = SampleValue.of(value, scratch);
        if (sample.isRfc3339()) {
            standardTimes++;
        } else if (Placeholders.isKnown(sample.text()) || Placeholders.isWord(sample.text())) {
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

    /** Whether the values can affect the result: the type is undeclared, or its unit or date order is. */
    boolean dependsOnValues() {
        return spec.type() == null
                || TimeType.PLAIN.equals(spec.type())
                || (spec.type() instanceof NumberType number && number.unit().isEmpty());
    }

    /** Whether the key's type is declared, or it has had a value that is more than a known placeholder. */
    boolean canInfer() {
        return spec.type() != null || counted() > 0 || words.mayBeText();
    }

    /** Whether sampling must continue, after {@code bytesRead} bytes of input, because no value has counted yet. */
    boolean needsValues(long bytesRead) {
        return !canInfer()
                || (spec.type() == null && counted() == 0 && seen < MAX_VALUES_AHEAD && bytesRead < MAX_BYTES_AHEAD);
    }

    /** The key with its inferred type. Throws AMBIGUOUS_INPUT if the format is ambiguous or unsupported. */
    SortKey infer() {
        if (!dependsOnValues()) {
            return new SortKey(spec, false);
        }
        KeyType type = switch (spec.type()) {
            case null -> spec.groupOnly() ? inferTypeOrText() : inferType();
            case NumberType declared -> new NumberType(declared.mark(), unit(numbersByUnit()));
            default -> declaredTime();
        };
        return new SortKey(spec.withType(type), spec.type() == null);
    }

    /** Values that are only told apart need no order, so a format that is in doubt does not matter. */
    private KeyType inferTypeOrText() {
        try {
            return inferType();
        } catch (ProblemException ambiguous) {
            return KeyTypes.TEXT;
        }
    }

    private KeyType inferType() {
        if (words.areMonths(jsonNumbers + standardTimes + values.size())) {
            return TimeType.MONTH;
        }
        TypeChecks checks = new TypeChecks(spec, values, counted());
        Map<String, Integer> numbers = numbersByUnit();
        if (isMajority(jsonNumbers + sum(numbers))) {
            KeyType number = number(unit(numbers));
            return jsonNumbers == 0 && checks.areCodes(number) ? KeyTypes.TEXT : number;
        }
        KeyType time = timeOfMajority();
        if (time != null) {
            return checks.areVersions() ? KeyTypes.TEXT : time.equals(TimeType.PLAIN) ? time() : time;
        }
        checks.rejectUnsupportedTimes(standardTimes);
        checks.rejectUnsupportedNumbers(jsonNumbers);
        return KeyTypes.TEXT;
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

    /** The kind of time that most values are, or null. Dates give {@code PLAIN}; {@link #time} then infers their order. */
    private @Nullable KeyType timeOfMajority() {
        List<KeyType> candidates = TimeType.candidates(TimeType.FIRST_YEAR);
        long dates =
                values.stream().filter(sample -> sample.fitsAny(candidates)).count();
        if (isMajority(standardTimes + dates)) {
            return TimeType.PLAIN;
        }
        if (isMajority(countAccepted(TimeType.CLOCK))) {
            return TimeType.CLOCK;
        }
        return isMajority(countAccepted(TimeType.NO_YEAR)) ? TimeType.NO_YEAR : null;
    }

    /**
     * Counts the values that are numbers under either decimal mark, by unit ("" for none). A word joined to the digits may
     * be a code ({@code 12A}, {@code 7B}) or a clothing size ({@code 2XL} among S and M). It counts as a unit only if
     * every value with a digit is a number, no other unit occurs, and it is a common unit or words do not outnumber the
     * numbers.
     */
    private Map<String, Integer> numbersByUnit() {
        Map<String, Integer> numbers = new LinkedHashMap<>();
        Map<String, List<KeyType>> candidates = new HashMap<>();
        Set<String> joined = new HashSet<>();
        boolean amongWords = false;
        for (SampleValue sample : values) {
            String unit = sample.unit();
            List<KeyType> types = candidates.computeIfAbsent(unit, SampleValue::numberTypes);
            if (sample.fitsAny(types) && (unit.isEmpty() || !isPartOfTime(unit, sample))) {
                numbers.merge(unit, 1, Integer::sum);
                if (NumberSyntax.endsInJoinedWord(sample.text(), unit)) {
                    joined.add(unit);
                    amongWords |= words.total() > values.size() && !UnsupportedNumbers.matches(sample.text());
                }
            }
        }
        boolean allNumbers = sum(numbers) == values.size() + standardTimes;
        long units =
                candidates.keySet().stream().filter(unit -> !unit.isEmpty()).count();
        if (!allNumbers || amongWords || units > 1) {
            numbers.keySet().removeAll(joined);
        }
        return numbers;
    }

    /** Whether the apparent unit is really a month ({@code 2024 APR}, {@code 3 May}), or the AM or PM of a time. */
    private static boolean isPartOfTime(String unit, SampleValue sample) {
        return MonthNames.isName(unit) ? UnsupportedTimes.matches(sample.text()) : sample.fits(TimeType.CLOCK);
    }

    /** The commonest unit that is a currency or that half the numbers have: {@code 3 million} among 5 and 7 is not 3. */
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
        List<KeyType> best = bestCandidates(SampleValue.numberTypes(unit));
        boolean mayBeEither = best.size() > 1 && semicolons;
        return mayBeEither ? requireUnambiguous(new NumberType(Mark.EITHER, unit), best) : best.getFirst();
    }

    private KeyType time() {
        List<KeyType> best = bestCandidates(TimeType.candidates(0));
        List<KeyType> withShortYears = bestCandidates(TimeType.candidates(TimeType.FIRST_YEAR));
        KeyType chosen = best.size() == 1 ? best.getFirst() : TimeType.PLAIN;
        // Compare with PLAIN too, or year-first would win merely by accepting both 31/01/2024 and 01/30/2024.
        long withLongYears = Math.max(countAccepted(best.getFirst()), countAccepted(TimeType.PLAIN));
        boolean yearsAreShort = countAccepted(withShortYears.getFirst()) > withLongYears;
        return requireUnambiguous(chosen, yearsAreShort ? withShortYears : best);
    }

    /** The candidates that accept the most values; several if they tie. */
    private List<KeyType> bestCandidates(List<KeyType> candidates) {
        return candidates.stream()
                .collect(Collectors.groupingBy(this::countAccepted, TreeMap::new, Collectors.toList()))
                .lastEntry()
                .getValue();
    }

    /** Returns {@code type}, unless it fails on a value that one of the tied {@code candidates} accepts. */
    private KeyType requireUnambiguous(KeyType type, List<KeyType> candidates) {
        for (SampleValue sample : values) {
            if (!sample.fits(type) && sample.fitsAny(candidates)) {
                throw KeyErrors.ambiguous(spec, sample.text(), candidates);
            }
        }
        return type;
    }

    private long countAccepted(KeyType type) {
        return values.stream().filter(sample -> sample.fits(type)).count();
    }
}
