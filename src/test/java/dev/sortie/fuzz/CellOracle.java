package dev.sortie.fuzz;

import dev.sortie.format.Dialect;
import dev.sortie.format.Format;
import dev.sortie.format.Layout;
import dev.sortie.fuzz.Reading.Row;
import dev.sortie.key.Field;
import dev.sortie.key.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads tables and text a character at a time, as the manual describes them. FastCSV, the oracle for well-formed tables,
 * has other rules for spaces around quotes and for a lone CR.
 */
final class CellOracle {
    private final Layout layout;
    private final Dialect dialect;
    private final String body;
    private int at;
    private long line = 1;

    private CellOracle(String body, Layout layout) {
        this.layout = layout;
        this.dialect = layout.dialect();
        this.body = Reading.ended(body, dialect);
    }

    static Reading read(String body, Layout layout) {
        return new CellOracle(body, layout).rows();
    }

    private Reading rows() {
        List<Row> rows = new ArrayList<>();
        boolean table = dialect.format() != Format.TEXT;
        int width = table ? layout.header().names().size() : 0;
        for (; at < body.length(); line++) {
            int start = at;
            long firstLine = line;
            List<String> cells = dialect.delimiter() == Dialect.BLANKS ? words() : cells();
            if (cells == null) {
                return new Reading(rows, line);
            }
            String text = body.substring(start, at);
            if (!table || cells.size() > 1 || !Reading.content(text).matches("[ \t]*")) {
                boolean shifted = width > 0 && cells.stream().skip(width).anyMatch(cell -> !cell.isEmpty());
                List<Value> values = layout.keys().stream()
                        .map(key -> value(key.spec().field(), text, cells, width))
                        .toList();
                rows.add(new Row(text, firstLine, shifted ? null : values));
            }
        }
        return new Reading(rows, 0);
    }

    private Value value(Field field, String record, List<String> cells, int width) {
        if (field.isWholeRecord()) {
            return Reading.value(Value.Kind.TEXT, Reading.content(record));
        }
        List<String> names = layout.header().names();
        int column = IntStream.concat(
                        IntStream.of(names.indexOf(field.name())).filter(index -> index >= 0),
                        IntStream.range(0, names.size())
                                .filter(index -> names.get(index).strip().equalsIgnoreCase(field.name())))
                .findFirst()
                .orElse(field.columnNumber() - 1);
        if (column < 0 || column >= cells.size()) {
            return Reading.value(column < width ? Value.Kind.NULL : Value.Kind.MISSING, "");
        }
        return Reading.value(cells.get(column).isEmpty() ? Value.Kind.NULL : Value.Kind.TEXT, cells.get(column));
    }

    private List<String> words() {
        int start = at;
        at = body.indexOf(dialect.terminator(), start) + 1;
        return Stream.of(Reading.content(body.substring(start, at)).split("[ \t]+"))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** Null if a quote is not closed, or has text after it. */
    private List<String> cells() {
        List<String> cells = new ArrayList<>();
        do {
            skipSpaces();
            String cell = dialect.quoted() && body.charAt(at) == '"' ? quotedCell() : plainCell();
            if (cell == null) {
                return null;
            }
            cells.add(cell.replaceAll("\\A +| +\\z", ""));
        } while (body.charAt(at++) == dialect.delimiter());
        return cells;
    }

    private String plainCell() {
        int start = at;
        while (!atCellEnd()) {
            at++;
        }
        return body.charAt(at) == dialect.delimiter()
                ? body.substring(start, at)
                : Reading.content(body.substring(start, at + 1));
    }

    private String quotedCell() {
        StringBuilder cell = new StringBuilder();
        for (at++; !body.startsWith("\"", at) || body.startsWith("\"", ++at); at++) {
            if (at == body.length()) {
                return null;
            }
            cell.append(body.charAt(at));
        }
        skipSpaces();
        at += dialect.terminator() == '\n' && body.startsWith("\r\n", at) ? 1 : 0;
        if (!atCellEnd()) {
            return null;
        }
        line += cell.chars()
                .filter(character -> character == dialect.terminator())
                .count();
        return cell.toString();
    }

    private boolean atCellEnd() {
        return body.charAt(at) == dialect.delimiter() || body.charAt(at) == dialect.terminator();
    }

    private void skipSpaces() {
        while (body.charAt(at) == ' ' && dialect.delimiter() != ' ') {
            at++;
        }
    }
}
