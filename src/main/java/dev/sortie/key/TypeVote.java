package dev.sortie.key;

import dev.sortie.key.NumberType.Mark;
import dev.sortie.problem.Category;
import dev.sortie.problem.Problem;
import dev.sortie.spelling.DateSpelling;
import dev.sortie.spelling.DateSpelling.Order;
import dev.sortie.spelling.Numeral;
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

/**
 * Settles one key's type from its first values: number or time if more than half are such, else text. They settle its
 * spelling too: the reading that fits most of them. Where two fit equally and disagree, the caller is asked.
 */
public final class TypeVote {
    /** The first year that is offered for years of two digits. */
    private static final int FIRST_YEAR = 1950;

    private static final List<Order> ORDERS = List.of(Order.DAY_FIRST, Order.MONTH_FIRST, Order.YEAR_FIRST);

    private final KeySpec spec;
    private final boolean semicolons;
    private final KeyBuffer scratch = new KeyBuffer();

    /** The values on which readings are tried: all that hold a digit or are infinite, but for those counted below. */
    private final List<Sample> values = new ArrayList<>();

    private int votes;

    private int jsonNumbers;

    /** The times of RFC 3339. Every reading takes them alike, so they have a say in the type, but not in its spelling. */
    private int standardTimes;

    /** Semicolons between cells hint at decimal commas, so they leave {@code 1,234} in doubt. */
    public TypeVote(KeySpec spec, boolean semicolons) {
        this.spec = spec;
        this.semicolons = semicolons;
    }

    /** Counts a value in, unless it stands for none. */
    public void add(Value value) {
        if (!isOpen() || value.kind() == Value.Kind.MISSING || value.kind() == Value.Kind.NULL) {
            return;
        }
        Sample sample = new Sample(value, scratch);
        if (!SortKey.meansNoValue(sample.text)) {
            votes++;
            if (value.kind() == Value.Kind.LITERAL) {
                jsonNumbers += sample.fits(NumberType.PLAIN) ? 1 : 0;
            } else if (sample.isRfc3339()) {
                standardTimes++;
            } else if (sample.hasDigit() || sample.fits(NumberType.PLAIN)) {
                values.add(sample);
            }
        }
    }

    /** Whether values have a say, in the type or in its spelling. */
    public boolean isOpen() {
        return spec.type() == null
                || TimeType.PLAIN.equals(spec.type())
                || (spec.type() instanceof NumberType number && number.unit().isEmpty());
    }

    /** Whether the key's type is declared or has had a vote. */
    public boolean canSettle() {
        return spec.type() != null || votes > 0;
    }

    /**
     * The key with its type and spelling.
     *
     * @throws ProblemException if the spelling stays in doubt
     */
    public SortKey settle() {
        if (!isOpen()) {
            return new SortKey(spec, false);
        }
        KeyType type = switch (spec.type()) {
            case null -> infer();
            case NumberType declared -> new NumberType(declared.mark(), unit(numbersByUnit()));
            default -> time();
        };
        return new SortKey(spec.withType(type), spec.type() == null);
    }

    private KeyType infer() {
        Map<String, Integer> numbers = numbersByUnit();
        if ((jsonNumbers + sum(numbers)) * 2 > votes) {
            return number(unit(numbers));
        }
        List<KeyType> readings = times(FIRST_YEAR);
        long times = standardTimes + count(sample -> sample.fitsAny(readings));
        if (times * 2 > votes) {
            return time();
        }
        if (fitting(TimeType.CLOCK) * 2 > votes) {
            return TimeType.CLOCK;
        }
        List<String> unread = values.stream()
                .filter(sample -> DateSpelling.looksLikeOne(sample.text) && !sample.fitsAny(readings))
                .map(sample -> sample.text)
                .toList();
        if ((times + unread.size()) * 2 > votes) {
            throw Category.BAD_DATA
                    .because(Problem.quote(unread.getFirst()) + " looks like a time, in a spelling that is not known."
                            + " Give its java.time pattern, as in by=" + spec.field()
                            + ":time(d.M.yyyy H:mm z), or sort"
                            + " it as text with by=" + spec.withType(new TextType()) + ".")
                    .forKey(spec.toString());
        }
        return new TextType();
    }

    /**
     * How many of the values are numbers under either mark, for each unit and for none. A word joined to its number is
     * a unit only if all values are numbers and none has another, since {@code 12A} and {@code 7B} are codes.
     */
    private Map<String, Integer> numbersByUnit() {
        Map<String, Integer> numbers = new LinkedHashMap<>();
        Map<String, List<KeyType>> readings = new HashMap<>();
        Set<String> joined = new HashSet<>();
        for (Sample sample : values) {
            String unit = sample.unit();
            List<KeyType> types = readings.computeIfAbsent(
                    unit, _ -> List.of(new NumberType(Mark.POINT, unit), new NumberType(Mark.COMMA, unit)));
            if (sample.fitsAny(types)) {
                numbers.merge(unit, 1, Integer::sum);
                if (Numeral.endsInJoinedWord(sample.text, unit)) {
                    joined.add(unit);
                }
            }
        }
        boolean allNumbers = sum(numbers) == values.size() + standardTimes;
        if (!allNumbers
                || readings.keySet().stream().filter(unit -> !unit.isEmpty()).count() > 1) {
            numbers.keySet().removeAll(joined);
        }
        return numbers;
    }

    /** The commonest unit. Unless it is a currency, half the numbers must have it: {@code 3 million} among 5 and 7 is no 3. */
    private String unit(Map<String, Integer> numbers) {
        int all = jsonNumbers + sum(numbers);
        return numbers.entrySet().stream()
                .filter(unit -> !unit.getKey().isEmpty())
                .filter(unit -> Numeral.isCurrency(unit.getKey()) || unit.getValue() * 2 >= all)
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
        List<KeyType> best = fittest(List.of(point, comma));
        if (best.size() == 1 || !semicolons) {
            return best.getFirst();
        }
        return unlessInDoubt(new NumberType(Mark.EITHER, unit), best, "");
    }

    private KeyType time() {
        List<KeyType> best = fittest(times(0));
        List<KeyType> withShortYears = fittest(times(FIRST_YEAR));
        KeyType chosen = best.size() == 1 ? best.getFirst() : TimeType.PLAIN;
        // The plain type counts too, or the year-first reading would win by taking both 31/01/2024 and 01/30/2024.
        return fitting(withShortYears.getFirst()) > Math.max(fitting(best.getFirst()), fitting(TimeType.PLAIN))
                ? unlessInDoubt(
                        chosen,
                        withShortYears,
                        " from-" + FIRST_YEAR + " puts two-digit years in " + FIRST_YEAR + " to " + (FIRST_YEAR + 99)
                                + "; any other first year will do.")
                : unlessInDoubt(chosen, best, "");
    }

    private static List<KeyType> times(int firstYear) {
        return ORDERS.stream()
                .filter(order -> firstYear > 0 || order != Order.YEAR_FIRST)
                .<KeyType>map(order -> new TimeType(new DateSpelling(order, firstYear)))
                .toList();
    }

    /** The readings that fit the most values. */
    private List<KeyType> fittest(List<KeyType> readings) {
        return readings.stream()
                .collect(Collectors.groupingBy(this::fitting, TreeMap::new, Collectors.toList()))
                .lastEntry()
                .getValue();
    }

    /** Refuses the type if some value does not fit it, but does fit one of the readings. */
    private KeyType unlessInDoubt(KeyType type, List<KeyType> readings, String note) {
        for (Sample sample : values) {
            if (!sample.fits(type) && sample.fitsAny(readings)) {
                String offers = readings.stream()
                        .map(reading -> "by=" + spec.withType(reading))
                        .collect(Collectors.joining(" or "));
                throw Category.BAD_DATA
                        .because(Problem.quote(sample.text)
                                + " can be read in more than one way, and the first records do not"
                                + " show which is meant. Choose with " + offers + " or, to sort it as text, by="
                                + spec.withType(new TextType()) + " for this key." + note)
                        .forKey(spec.toString());
            }
        }
        return type;
    }

    private long fitting(KeyType type) {
        return count(sample -> sample.fits(type));
    }

    private long count(Predicate<Sample> test) {
        int count = 0;
        for (Sample sample : values) {
            count += test.test(sample) ? 1 : 0;
        }
        return count;
    }
}
