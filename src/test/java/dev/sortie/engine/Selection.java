package dev.sortie.engine;

import dev.sortie.engine.Table.Column;
import dev.sortie.engine.Table.Line;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.record.format.OnInvalid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A request on a {@link Table}, both as a query and as a naive computation.
 *
 * @param by empty for a shuffle
 * @param keep "first", "last" or a number
 */
record Selection(Table table, List<Column> by, List<Column> unique, String keep, OnInvalid invalid, long limit) {
    /** {@code unique} is as often absent as it names leading keys, or any columns. */
    static Selection random(Table table, Random random, int keys, int count) {
        List<Column> by = new ArrayList<>(table.columns().subList(0, keys));
        Collections.shuffle(by, random);
        List<Column> unique = new ArrayList<>(
                switch (random.nextInt(3)) {
                    case 0 -> List.of();
                    case 1 -> keys == 0 ? List.of(table.columns().getFirst()) : by.subList(0, 1 + random.nextInt(keys));
                    default -> table.columns();
                });
        Collections.shuffle(unique, random);
        int limit = Seeds.oneOf(random, 0, 1, random.nextInt(50), random.nextInt(count + 1), count + 1);
        return new Selection(
                table,
                by,
                unique.size() == 3 ? unique.subList(0, Seeds.oneOf(random, 1, 1, 2, 3)) : unique,
                Seeds.oneOf(random, List.of("first", "last", "2", "7")),
                Seeds.oneOf(random, List.of(OnInvalid.values())),
                random.nextInt(3) == 0 ? limit : LimitSpec.NO_LIMIT);
    }

    String query() {
        return table.query()
                + list("&by=", by, this::asKey)
                + list("&unique=", unique, column -> by.contains(column) ? table.name(column) : typed(column))
                + (unique.isEmpty() ? "" : "&keep=" + keep)
                + "&invalid=" + invalid.name().toLowerCase(Locale.ROOT)
                + (limit == LimitSpec.NO_LIMIT ? "" : "&limit=" + limit);
    }

    private static String list(String parameter, List<Column> columns, Function<Column, String> describe) {
        return columns.isEmpty() ? "" : columns.stream().map(describe).collect(Collectors.joining(",", parameter, ""));
    }

    private String typed(Column column) {
        return table.name(column) + ":" + column.domain().type;
    }

    private String asKey(Column column) {
        return typed(column) + (column.descending() ? ":desc" : "") + (column.nullsFirst() ? ":nulls-first" : "");
    }

    List<Line> lines(Random random, int count, int padding) {
        List<Column> read = Stream.concat(by.stream(), unique.stream()).toList();
        return table.lines(random, count, padding, invalid == OnInvalid.FAIL ? List.of() : read);
    }

    /** Whether the spellings of a key's values are in order, which they are only where {@code unique} leads. */
    boolean ordersSpellings(Column key) {
        return unique.contains(key) && unique.size() <= by.size() && unique.containsAll(by.subList(0, unique.size()));
    }

    /** A stable sort, with the invalid records last. */
    List<Line> sort(List<Line> lines) {
        Comparator<Line> order = Comparator.comparing(Line::invalid);
        for (Column key : by) {
            order = order.thenComparing((first, second) ->
                    first.invalid() ? 0 : key.compare(first.get(key), second.get(key), ordersSpellings(key)));
        }
        return lines.stream().sorted(order).toList();
    }

    /** The records of the result. */
    List<Line> apply(List<Line> lines) {
        List<Line> sorted = sort(lines);
        boolean last = keep.equals("last");
        int perGroup = last || keep.equals("first") ? 1 : Integer.parseInt(keep);
        Map<List<String>, Integer> seen = new HashMap<>();
        List<Line> kept = new ArrayList<>();
        for (Line line : last ? sorted.reversed() : sorted) {
            boolean ungrouped = unique.isEmpty()
                    || unique.stream().anyMatch(column -> line.get(column).isNull());
            if (line.invalid()
                    ? invalid == OnInvalid.LAST
                    : ungrouped || seen.merge(group(line), 1, Integer::sum) <= perGroup) {
                kept.add(line);
            }
        }
        return (last ? kept.reversed() : kept).stream().limit(limit).toList();
    }

    private List<String> group(Line line) {
        return unique.stream()
                .map(column -> column.domain().isAsWritten()
                        ? line.get(column).text()
                        : "#" + line.get(column).rank())
                .toList();
    }
}
