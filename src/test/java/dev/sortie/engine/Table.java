package dev.sortie.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Random records in one of the formats, with three columns to sort by and a fourth that tells the records apart. */
record Table(Syntax syntax, List<Column> columns) {
    enum Syntax {
        CSV,
        NDJSON,
        TEXT
    }

    /** A column, whose ranks are below {@code distinct}, and how it is sorted if it is a key. */
    record Column(int index, Domain domain, int distinct, boolean descending, boolean nullsFirst) {
        /** Compares values as a user sees them in a result. */
        int compare(Cell first, Cell second, boolean spellings) {
            if (first.isNull() || second.isNull()) {
                return Boolean.compare(first.isNull(), second.isNull()) * (nullsFirst ? -1 : 1);
            }
            int order = Integer.compare(first.rank(), second.rank());
            if (order == 0 && spellings && domain.isAsWritten()) {
                order = first.text().compareTo(second.text());
            }
            return descending ? -order : order;
        }
    }

    record Cell(int rank, String text) {
        static final Cell NULL = new Cell(-1, "");

        boolean isNull() {
            return rank < 0;
        }
    }

    /** A record, with its UTF-8 bytes as ISO-8859-1. */
    record Line(List<Cell> cells, boolean invalid, String text) {
        Cell get(Column column) {
            return cells.get(column.index());
        }
    }

    /** Successive seeds give the first column each domain in each syntax. */
    static Table random(int seed, Random random) {
        Domain[] domains = Domain.values();
        List<Column> columns = IntStream.range(0, 3)
                .mapToObj(index -> new Column(
                        index,
                        domains[index == 0 ? seed % domains.length : random.nextInt(domains.length)],
                        Seeds.oneOf(random, 2, 12, 12, 150, 2000),
                        random.nextBoolean(),
                        random.nextBoolean()))
                .toList();
        return new Table(Syntax.values()[seed % Syntax.values().length], columns);
    }

    String query() {
        return "format=" + syntax.name().toLowerCase(Locale.ROOT) + (syntax == Syntax.CSV ? "&header=true" : "");
    }

    String name(Column column) {
        return syntax == Syntax.TEXT ? Integer.toString(column.index() + 1) : "c" + column.index();
    }

    String header() {
        return syntax == Syntax.CSV ? "c0,c1,c2,n\n" : "";
    }

    String text(List<Line> lines) {
        return lines.stream().map(Line::text).collect(Collectors.joining("", header(), ""));
    }

    /** Records of which some are padded by up to {@code padding} bytes, and some are invalid in one of {@code spoiled}. */
    List<Line> lines(Random random, int count, int padding, List<Column> spoiled) {
        List<Line> lines = new ArrayList<>();
        for (int number = 0; number < count; number++) {
            List<Cell> cells = new ArrayList<>();
            columns.forEach(column -> cells.add(cell(column, random)));
            List<String> written = new ArrayList<>();
            columns.forEach(column -> written.add(write(column, cells.get(column.index()), random)));
            written.add(quoted(number + "x".repeat(random.nextInt(100) == 0 ? random.nextInt(padding + 1) : 0)));
            Column bad = spoiled.isEmpty() || random.nextInt(12) > 0 ? null : Seeds.oneOf(random, spoiled);
            boolean invalid =
                    bad != null && (syntax == Syntax.NDJSON || !bad.domain().takesAnyText());
            if (bad != null && invalid) {
                written.set(bad.index(), bad.domain().takesAnyText() ? "[]" : quoted("1x2y"));
            }
            lines.add(new Line(cells, invalid, new String(join(written).getBytes(UTF_8), ISO_8859_1)));
        }
        return lines;
    }

    /** Between blanks, a null can only be a placeholder, which text does not have. */
    Cell cell(Column column, Random random) {
        if (random.nextInt(10) == 0
                && !(syntax == Syntax.TEXT && column.domain().takesAnyText())) {
            return Cell.NULL;
        }
        int rank = random.nextInt(column.distinct());
        return new Cell(rank, column.domain().spell(rank, random));
    }

    private String write(Column column, Cell cell, Random random) {
        if (cell.isNull()) {
            return syntax == Syntax.CSV ? "" : "null";
        }
        return column.domain() == Domain.NUMBER && random.nextBoolean() ? cell.text() : quoted(cell.text());
    }

    private String quoted(String text) {
        return syntax == Syntax.NDJSON ? '"' + text + '"' : text;
    }

    private String join(List<String> written) {
        return switch (syntax) {
            case CSV -> String.join(",", written) + "\n";
            case TEXT -> String.join(" ", written) + "\n";
            case NDJSON ->
                "{\"c0\":" + written.get(0) + ",\"c1\":" + written.get(1) + ",\"c2\":" + written.get(2) + ",\"n\":"
                        + written.get(3) + "}\n";
        };
    }
}
