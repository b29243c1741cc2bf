package dev.sortie.testing;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded records with a value of each {@link Column}, as CSV or NDJSON. */
public record Rows(boolean json, int ranks, int padding, boolean someInvalid) {
    public static final int NULL = -1;
    public static final int INVALID = -2;

    /** A record, with the rank of each column's value, or {@link #NULL} or {@link #INVALID}. */
    public record Row(String line, List<Integer> ranks) {
        public int rank(Column column) {
            return ranks.get(column.ordinal());
        }
    }

    public List<Row> make(int count, Random random) {
        return Stream.generate(() -> row(random)).limit(count).toList();
    }

    private Row row(Random random) {
        List<Integer> all = new ArrayList<>();
        List<String> cells = new ArrayList<>();
        for (Column column : Column.values()) {
            int dice = random.nextInt(30);
            boolean invalid = dice == 0 && someInvalid && !column.takesAnyText();
            int rank = invalid ? INVALID : dice == 1 ? NULL : random.nextInt(ranks);
            all.add(rank);
            String value = invalid ? "1x2y" : rank == NULL ? null : column.spell(rank, random.nextBoolean());
            cells.add(cell(column.field(), value));
        }
        cells.add(cell("id", Long.toHexString(random.nextLong()) + ".".repeat(padding)));
        return new Row(json ? "{" + String.join(",", cells) + "}\n" : String.join(",", cells) + "\n", all);
    }

    private String cell(String field, String value) {
        if (json) {
            return '"' + field + "\":" + (value == null ? "null" : '"' + value + '"');
        }
        return value == null ? "" : value;
    }

    public String format() {
        return json ? "ndjson" : "csv";
    }

    public String header() {
        return json ? "" : Stream.of(Column.values()).map(Column::field).collect(joining(",", "", ",id\n"));
    }

    public String text(List<Row> rows) {
        return rows.stream().map(Row::line).collect(joining("", header(), ""));
    }
}
