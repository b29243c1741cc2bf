package dev.sortie.testing;

import static java.util.stream.Collectors.joining;

import dev.sortie.testing.Rows.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * The parameters of a sort of {@link Rows}, and a naive oracle for its result.
 *
 * @param by empty for a shuffle
 * @param keep {@code last}, or a number
 * @param limit null for none
 */
public record Operation(
        Rows rows, List<Key> by, long shuffle, boolean merge, List<Column> unique, String keep, Integer limit) {
    /** What an operation is about. The other parameters vary with the seed. */
    public enum Kind {
        MERGE,
        UNIQUE_BY_OTHER_FIELDS,
        KEEP_SEVERAL,
        DROP_INVALID,
        SHUFFLE
    }

    /** A key of {@code by}. */
    public record Key(Column column, boolean descending, boolean nullsFirst) {
        /** Where a rank comes in this key's order. */
        public int place(int rank) {
            if (rank == Rows.NULL) {
                return nullsFirst ? Integer.MIN_VALUE : Integer.MAX_VALUE;
            }
            return descending ? -rank : rank;
        }

        @Override
        public String toString() {
            return column.key() + (descending ? ":desc" : "") + (nullsFirst ? ":nulls-first" : "");
        }
    }

    public static Operation sort(Rows rows, Key... by) {
        return new Operation(rows, List.of(by), 0, false, List.of(), "1", null);
    }

    public Operation withUnique(String kept, Column... columns) {
        return new Operation(rows, by, shuffle, merge, List.of(columns), kept, limit);
    }

    /** Consecutive seeds go through all kinds, and through all columns as the first key. */
    public static Operation seeded(int seed, int ranks, int padding) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Kind kind = Kind.values()[seed % Kind.values().length];
        List<Column> columns = new ArrayList<>(List.of(Column.values()));
        Column first = columns.remove(seed % columns.size());
        Collections.shuffle(columns, random);
        columns.addFirst(first);
        List<Key> by = columns.stream()
                .limit(kind == Kind.SHUFFLE ? 0 : random.nextInt(1, 3))
                .map(column -> new Key(column, random.nextBoolean(), random.nextBoolean()))
                .toList();
        List<Column> others = columns.subList(2, random.nextInt(3, 5));
        List<Column> unique = switch (kind) {
            case UNIQUE_BY_OTHER_FIELDS -> others;
            case KEEP_SEVERAL -> random.nextBoolean() ? others : List.of(first);
            default ->
                List.of(List.<Column>of(), List.<Column>of(), List.of(first), others)
                        .get(random.nextInt(4));
        };
        String keep = kind == Kind.KEEP_SEVERAL
                ? String.valueOf(random.nextInt(2, 6))
                : List.of("1", "last", "2").get(random.nextInt(3));
        Integer limit = random.nextInt(3) == 0 ? random.nextInt(1, ranks) : null;
        Rows rows = new Rows(random.nextBoolean(), ranks, padding, kind == Kind.DROP_INVALID || random.nextInt(3) == 0);
        return new Operation(rows, by, seed, kind == Kind.MERGE, unique, keep, limit);
    }

    private List<String> parameters() {
        List<String> all = new ArrayList<>(List.of("format=" + rows.format()));
        all.add(
                by.isEmpty()
                        ? "shuffle=" + shuffle
                        : by.stream().map(Key::toString).collect(joining(",", "by=", "")));
        if (!rows.json()) {
            all.add("header=true");
        }
        if (merge) {
            all.add("merge=true");
        }
        if (!unique.isEmpty()) {
            all.add(unique.stream().map(this::uniqueKey).collect(joining(",", "unique=", "")));
            all.add("keep=" + keep);
        }
        if (rows.someInvalid()) {
            all.add("invalid=drop");
        }
        if (limit != null) {
            all.add("limit=" + limit);
        }
        return all;
    }

    private String uniqueKey(Column column) {
        return by.stream().anyMatch(key -> key.column() == column) ? column.field() : column.key();
    }

    public String query() {
        return String.join("&", parameters());
    }

    /** The options of the command. */
    public String options() {
        return parameters().stream()
                .map(parameter -> "--" + parameter.replace("merge=true", "merge"))
                .collect(joining(" "));
    }

    /** Input files of these numbers of records, each in order if this is a merge. */
    public List<List<Row>> files(Random random, Integer... sizes) {
        return Stream.of(sizes).map(size -> asInput(rows.make(size, random))).toList();
    }

    /** For a merge, the valid records are put in order, and the invalid ones stay where they are. */
    public List<Row> asInput(List<Row> file) {
        if (!merge) {
            return file;
        }
        Iterator<Row> sorted =
                file.stream().filter(this::isValid).sorted(order()).iterator();
        return file.stream().map(row -> isValid(row) ? sorted.next() : row).toList();
    }

    private boolean isValid(Row row) {
        return Stream.concat(by.stream().map(Key::column), unique.stream())
                .noneMatch(column -> row.rank(column) == Rows.INVALID);
    }

    public long invalidRecords(List<List<Row>> files) {
        return files.stream().flatMap(List::stream).filter(row -> !isValid(row)).count();
    }

    private Comparator<Row> order() {
        return by.stream()
                .map(key -> Comparator.<Row>comparingInt(row -> key.place(row.rank(key.column()))))
                .reduce(Comparator::thenComparing)
                .orElseThrow();
    }

    /** {@link SplittableRandom} is SplitMix64. */
    private Comparator<Row> shuffled(List<List<Row>> files) {
        Map<Row, Long> keys = new IdentityHashMap<>();
        SplittableRandom fileSeeds = new SplittableRandom(new SplittableRandom(shuffle).nextLong());
        for (List<Row> file : files) {
            SplittableRandom generator = new SplittableRandom(fileSeeds.nextLong());
            file.forEach(row -> keys.put(row, generator.nextLong() >>> 1));
        }
        return Comparator.comparing(keys::get);
    }

    public List<Row> result(List<List<Row>> files) {
        List<Row> sorted = files.stream()
                .flatMap(List::stream)
                .filter(this::isValid)
                .sorted(by.isEmpty() ? shuffled(files) : order())
                .toList();
        List<Row> kept = unique.isEmpty()
                ? sorted
                : keep.equals("last")
                        ? firstOfEach(sorted.reversed(), 1).reversed()
                        : firstOfEach(sorted, Integer.parseInt(keep));
        return limit == null ? kept : kept.stream().limit(limit).toList();
    }

    private List<Row> firstOfEach(List<Row> sorted, int count) {
        Map<List<Integer>, Integer> seen = new HashMap<>();
        return sorted.stream()
                .filter(row -> unique.stream().anyMatch(column -> row.rank(column) == Rows.NULL)
                        || seen.merge(unique.stream().map(row::rank).toList(), 1, Integer::sum) <= count)
                .toList();
    }

    public String text(List<List<Row>> files) {
        return rows.text(result(files));
    }
}
