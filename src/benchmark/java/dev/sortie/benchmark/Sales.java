package dev.sortie.benchmark;

import static dev.sortie.benchmark.Values.COUNTRIES;
import static dev.sortie.benchmark.Values.alphanumeric;
import static dev.sortie.benchmark.Values.money;
import static dev.sortie.benchmark.Values.oneOf;

import java.time.LocalDate;
import java.util.List;
import java.util.random.RandomGenerator;

/** CSV of about 75 bytes a row, under a header. No cell is quoted, so that GNU sort can take part. */
record Sales() implements Dataset {
    private static final List<String> COLUMNS =
            List.of(SEQUENCE, "date", "customer", "country", "price", "quantity", "note");
    private static final LocalDate START = LocalDate.of(2024, 1, 1);
    private static final int SPAN_DAYS = 3 * 365;

    @Override
    public String fileName() {
        return "sales.csv";
    }

    @Override
    public List<String> header() {
        return List.of(String.join(",", COLUMNS));
    }

    @Override
    public Format format() {
        return Format.CSV;
    }

    @Override
    public String record(long sequence, RandomGenerator random) {
        return sequence + "," + START.plusDays(random.nextInt(SPAN_DAYS)) + "," + alphanumeric(12, random) + ","
                + oneOf(COUNTRIES, random) + "," + money(random) + "," + random.nextInt(1, 100) + ","
                + alphanumeric(random.nextInt(15, 45), random);
    }

    @Override
    public String value(String row, String field) {
        int start = 0;
        for (int skipped = COLUMNS.indexOf(field); skipped > 0; skipped--) {
            start = row.indexOf(',', start) + 1;
        }
        int end = row.indexOf(',', start);
        return row.substring(start, end < 0 ? row.length() : end);
    }
}
