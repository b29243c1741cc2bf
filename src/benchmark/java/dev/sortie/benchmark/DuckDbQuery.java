package dev.sortie.benchmark;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A task in DuckDB's SQL, in the fastest of the forms that were tried.
 *
 * <p>Every format is read as one column of whole lines, which are written back untouched. The keys are taken out in one
 * call per line and cast to narrow types. That beats parsing into columns and printing them again, for NDJSON (which
 * would not come back byte for byte) and for CSV; it also beats the blob writer, and a call for each key. The order is
 * not made stable, which would cost it another key.
 */
record DuckDbQuery(Task task) {
    /** The delimiter is one that no record holds. The header, if any, is written as the name of the one column. */
    private static final String COPY = """
            COPY (
                SELECT line AS "%s"
                FROM (
                    SELECT line, %s AS fields
                    FROM read_csv(%s, columns = {line: 'VARCHAR'}, auto_detect = false,
                                  header = %b, delim = '\1', quote = '', escape = ''))
                ORDER BY %s %s
            ) TO %s (FORMAT csv, HEADER %4$b, DELIMITER '\1', QUOTE '', ESCAPE '')
            """;

    String sql(Path input, Path output) {
        List<String> header = task.dataset().header();
        String limit = task.limit().isPresent() ? "LIMIT " + task.limit().getAsInt() : "";
        String name = header.isEmpty() ? "line" : header.getFirst();
        return COPY.formatted(name, fields(), literal(input), !header.isEmpty(), order(), limit, literal(output));
    }

    private String fields() {
        return switch (task.dataset().format()) {
            case TEXT -> "NULL";
            case CSV -> "string_split(line, ',')";
            case NDJSON -> {
                String paths = task.keys().stream()
                        .map(key -> literal("$." + key.field()))
                        .collect(joining(", "));
                yield "json_extract_string(line, " + (task.keys().size() == 1 ? paths : "[" + paths + "]") + ")";
            }
        };
    }

    private String order() {
        return task.keys().isEmpty()
                ? "line"
                : IntStream.range(0, task.keys().size()).mapToObj(this::term).collect(joining(", "));
    }

    private String term(int index) {
        Key key = task.keys().get(index);
        String value = switch (task.dataset().format()) {
            case TEXT, CSV -> "fields[" + task.dataset().column(key.field()) + "]";
            case NDJSON -> task.keys().size() == 1 ? "fields" : "fields[" + (index + 1) + "]";
        };
        String type = switch (key.type()) {
            case TEXT -> "VARCHAR";
            case MONEY -> "DECIMAL(9, 2)";
            case DATE -> "DATE";
            // Under a limit few keys are compared more than once, so parsing them does not pay.
            case TIME -> task.limit().isPresent() ? "VARCHAR" : "TIMESTAMP";
        };
        return value + "::" + type + (key.descending() ? " DESC" : "");
    }

    private static String literal(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }
}
