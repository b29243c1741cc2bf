package dev.sortie.record.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Escape;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Layout;
import dev.sortie.record.fuzz.Reading.Row;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.key.Value;
import dev.sortie.record.key.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
        StringBuilder comments = new StringBuilder();
        for (; at < body.length(); line++) {
            int start = at;
            long firstLine = line;
            if (skipsHeaderCopy()) {
                continue;
            }
            if (dialect.comment() != null && body.startsWith(dialect.comment(), at)) {
                at = body.indexOf(dialect.terminator(), at) + 1;
                comments.append(body, start, at);
                continue;
            }
            if (layout.header().refusesComments() && body.startsWith("#", at)) {
                return new Reading(rows, line);
            }
            List<String> cells = dialect.delimiter().equals(Dialect.BLANKS) ? words() : cells();
            if (cells == null) {
                return new Reading(rows, line);
            }
            String text = body.substring(start, at);
            if (line > firstLine && swallowsRows(text, width > 0 ? width : cells.size())) {
                return new Reading(rows, firstLine);
            }
            if (!table || cells.size() > 1 || !Reading.content(text).matches("[ \t]*")) {
                boolean shifted = width > 0 && cells.stream().skip(width).anyMatch(cell -> !cell.isEmpty());
                List<Value> values = layout.keys().stream()
                        .map(key -> decoded(key, value(key.spec().field(), text, cells, width)))
                        .toList();
                rows.add(new Row(text, firstLine, shifted ? null : values));
            }
        }
        return new Reading(rows, 0, comments.toString());
    }

    private boolean skipsHeaderCopy() {
        String row = layout.header().namesRow();
        if (row == null) {
            return false;
        }
        String lineEnd = dialect.terminator() == '\n' ? "\r?\n" : Reading.terminator(dialect);
        Matcher copy = Pattern.compile("(?:\357\273\277)?+" + Pattern.quote(row) + lineEnd)
                .matcher(body)
                .region(at, body.length());
        if (!copy.lookingAt()) {
            return false;
        }
        at = copy.end();
        line += Reading.lines(copy.group(), dialect).size() - 1;
        return true;
    }

    private boolean swallowsRows(String record, int width) {
        return dialect.delimiter().startsWith("\t")
                && dialect.escape() == null
                && width > 1
                && Reading.lines(record, dialect).stream().allMatch(each -> each.split("\t", -1).length == width);
    }

    private Value decoded(SortKey key, Value value) {
        return dialect.charset() == null
                        || key.type().toString().equals("text") && !key.spec().ignoreCase()
                ? value
                : Values.of(
                        value.kind(),
                        new String(value.bytes(), value.from(), value.to() - value.from(), dialect.charset())
                                .getBytes(UTF_8));
    }

    private Value value(Field field, String record, List<String> cells, int width) {
        if (field.isWholeRecord()) {
            return Reading.value(Value.Kind.TEXT, Reading.content(record));
        }
        List<String> names = layout.header().names();
        int column = IntStream.concat(
                        IntStream.of(names.indexOf(field.name())).filter(index -> index >= 0),
                        IntStream.range(0, names.size())
                                .filter(index -> names.get(index)
                                        .strip()
                                        .replaceFirst("^#", "")
                                        .equalsIgnoreCase(field.name())))
                .findFirst()
                .orElse(-1);
        String[] numbers = field.name().split("-");
        boolean numbered = column < 0 && Character.isDigit(field.name().charAt(0));
        column = numbered ? Integer.parseInt(numbers[0]) - 1 : column;
        int end = numbered ? Math.min(Integer.parseInt(numbers[numbers.length - 1]), cells.size()) : column + 1;
        if (column < 0 || column >= cells.size()) {
            return Reading.value(column < width ? Value.Kind.NULL : Value.Kind.MISSING, "");
        }
        String text = String.join(" ", cells.subList(column, end)).replaceAll("\\A +| +\\z", "");
        if (dialect.delimiter().equals(Dialect.BLANKS)) {
            List<MatchResult> words = Pattern.compile("[^ \t]+")
                    .matcher(Reading.content(record))
                    .results()
                    .toList();
            text = record.substring(
                    words.get(column).start(), words.get(end - 1).end());
        }
        return Reading.value(text.isEmpty() ? Value.Kind.NULL : Value.Kind.TEXT, text);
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
        } while (passesDelimiter());
        return cells;
    }

    /** Skips the delimiter or the line terminator, and returns which it was. */
    private boolean passesDelimiter() {
        boolean delimiter = atDelimiter();
        at += delimiter ? dialect.delimiter().length() : 1;
        return delimiter;
    }

    private boolean atDelimiter() {
        return body.startsWith(dialect.delimiter(), at);
    }

    private String plainCell() {
        int start = at;
        while (!atCellEnd()) {
            at++;
        }
        return atDelimiter() ? body.substring(start, at) : Reading.content(body.substring(start, at + 1));
    }

    private String quotedCell() {
        StringBuilder cell = new StringBuilder();
        for (at++; !body.startsWith("\"", at) || body.startsWith("\"", ++at); at++) {
            if (at == body.length()) {
                return null;
            }
            boolean escapes = dialect.escape() == Escape.BACKSLASH
                    && (body.startsWith("\\\"", at) || body.startsWith("\\\\", at));
            at += escapes ? 1 : 0;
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
        return atDelimiter() || body.charAt(at) == dialect.terminator();
    }

    private void skipSpaces() {
        while (body.charAt(at) == ' ' && !atDelimiter()) {
            at++;
        }
    }
}
