package dev.sortie.benchmark.data;

import static dev.sortie.benchmark.data.Column.number;
import static dev.sortie.benchmark.data.Column.text;
import static dev.sortie.benchmark.data.RandomValues.COUNTRIES;
import static dev.sortie.benchmark.data.RandomValues.alphanumeric;
import static dev.sortie.benchmark.data.RandomValues.oneOf;

import dev.sortie.benchmark.workloads.SortKey;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables that workloads sort. Most have rows of 60 to 90 bytes, and as JSON about twice that. */
public final class Tables {
    /** The column that {@link #withKeyColumn} fills. */
    public static final String KEY = "key";

    private static final Column DATE = text("date", RandomValues::date);
    private static final Column CUSTOMER = text("customer", random -> alphanumeric(12, random));
    private static final Column COUNTRY = text("country", random -> oneOf(COUNTRIES, random));
    private static final Column PRICE = number("price", RandomValues::money);
    private static final Column QUANTITY = number("quantity", random -> random.nextInt(1, 100));
    private static final Column NOTE = text("note", random -> alphanumeric(random.nextInt(15, 45), random));

    public static final Table SALES =
            new Table("sales.csv", Format.CSV, DATE, CUSTOMER, COUNTRY, PRICE, QUANTITY, NOTE);

    /** Its quoted commas stand before the price, so that splitting at commas does not find it. */
    public static final Table QUOTED_SALES = new Table(
            "quoted-sales.csv",
            Format.QUOTED_CSV,
            DATE,
            text("customer", random -> RandomValues.word(random) + ", " + RandomValues.word(random)),
            text("item", RandomValues::item),
            PRICE,
            QUANTITY,
            NOTE);

    public static final Table GERMAN_SALES = new Table(
            "german-sales.tsv",
            Format.TSV,
            DATE,
            text("customer", RandomValues::germanWord),
            COUNTRY,
            PRICE,
            QUANTITY,
            NOTE);

    /** Its numbers are whole, so that a peer that prints them anew prints the same: 1.50 would become 1.5. */
    public static final Table ORDERS = new Table(
            "orders.ndjson",
            Format.NDJSON,
            DATE,
            CUSTOMER,
            COUNTRY,
            number("cents", random -> RandomValues.money(random).unscaledValue()),
            QUANTITY,
            NOTE);

    /** A hundred fields, of which {@link #KEY} is the last. */
    public static final Table WIDE = new Table(
            "wide.ndjson",
            Format.NDJSON,
            Stream.concat(
                            IntStream.range(2, 100).mapToObj(Tables::filler),
                            Stream.of(text(KEY, random -> alphanumeric(12, random))))
                    .toList());

    private Tables() {}

    private static Column filler(int position) {
        return position % 2 == 0
                ? number("field" + position, random -> random.nextInt(100_000))
                : text("field" + position, random -> alphanumeric(8, random));
    }

    /** A table with these values in its column {@link #KEY}. */
    public static Table withKeyColumn(SortKey.Type type, Format format, Function<RandomGenerator, Object> keys) {
        return withKeyColumn(type.name(), format, (_, random) -> keys.apply(random));
    }

    /** The same with keys that may depend on their record's position. */
    public static Table withKeyColumn(String name, Format format, BiFunction<Long, RandomGenerator, Object> keys) {
        String fileName = (name + "." + format).toLowerCase(Locale.ROOT);
        return new Table(fileName, format, new Column(KEY, false, keys), CUSTOMER, COUNTRY, NOTE);
    }
}
