package dev.sortie.engine;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.limit.LimitSpec.Keep;
import dev.sortie.engine.sort.TopN;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** What a request asks for, both as a query and as a naive stable sort. */
record Order(By by, Keep keep, long limit) {
    static final Order PLAIN = new Order(By.TEXT, Keep.ALL, LimitSpec.NO_LIMIT);

    /** The keys. Under {@code unique}, the first makes the group. */
    enum By {
        LINE(":text", Comparator.comparing(Row::text)),
        LINE_DESC(":text:desc", Comparator.comparing(Row::text).reversed()),
        TEXT("1:text", byText(Comparator.nullsLast(Comparator.naturalOrder()))),
        TEXT_DESC("1:text:desc", byText(Comparator.nullsLast(Comparator.reverseOrder()))),
        TEXT_THEN_NUMBER(
                "1:text:nulls-first,2:desc",
                byText(Comparator.nullsFirst(Comparator.naturalOrder()))
                        .thenComparing(Row::number, Comparator.reverseOrder())),
        NUMBER_THEN_TEXT(
                "2:number,1:text:desc", Comparator.comparing(Row::number).thenComparing(TEXT_DESC.comparator));

        private final String keys;
        private final Comparator<Row> comparator;

        By(String keys, Comparator<Row> comparator) {
            this.keys = keys;
            this.comparator = comparator;
        }

        private static Comparator<Row> byText(Comparator<String> order) {
            return Comparator.comparing(row -> row.text().isEmpty() ? null : row.text(), order);
        }

        private boolean isWholeLine() {
            return this == LINE || this == LINE_DESC;
        }
    }

    static Order random(Random random, int rows) {
        long[] limits = {0, 1, 1 + random.nextInt(50), random.nextInt(rows + 1), rows + 1, TopN.MAX_LIMIT + 1};
        return new Order(
                By.values()[random.nextInt(By.values().length)],
                Keep.values()[Math.max(0, random.nextInt(5) - 2)],
                random.nextInt(3) == 0 ? limits[random.nextInt(limits.length)] : LimitSpec.NO_LIMIT);
    }

    String query() {
        String unique = by.isWholeLine() ? "true" : by.keys.substring(0, 1);
        return "format=text&by=" + by.keys
                + (by.isWholeLine() ? "" : "&delimiter=tab")
                + (keep == Keep.ALL
                        ? ""
                        : "&unique=" + unique + "&keep=" + keep.name().toLowerCase(Locale.ROOT))
                + (limit == LimitSpec.NO_LIMIT ? "" : "&limit=" + limit);
    }

    /** Rows with equal keys differ in their last cell or their line end, so that an unstable sort shows. */
    List<Row> rows(Shape shape, Random random, int count, int maxRecordSize) {
        List<Row> rows = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            String text = shape.key(random, index, count, maxRecordSize - 20);
            int number = random.nextInt(-20, 20);
            String rest = by.isWholeLine() ? "" : "\t" + number + "\t" + index;
            rows.add(new Row(text, number, text + rest + (random.nextBoolean() ? "\n" : "\r\n")));
        }
        return rows;
    }

    List<Row> sort(List<Row> rows) {
        List<Row> kept = new ArrayList<>();
        for (Row row : rows.stream().sorted(by.comparator).toList()) {
            if (keep == Keep.ALL || kept.isEmpty() || !sameGroup(kept.getLast(), row)) {
                kept.add(row);
            } else if (keep == Keep.LAST) {
                kept.set(kept.size() - 1, row);
            }
        }
        return kept.stream().limit(limit).toList();
    }

    private boolean sameGroup(Row first, Row second) {
        return by == By.NUMBER_THEN_TEXT
                ? first.number() == second.number()
                : first.text().equals(second.text())
                        && (by.isWholeLine() || !first.text().isEmpty());
    }
}
