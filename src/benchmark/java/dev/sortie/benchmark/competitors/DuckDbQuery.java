package dev.sortie.benchmark.competitors;

import static java.util.stream.Collectors.joining;

import dev.sortie.benchmark.data.FileEncoding;
import dev.sortie.benchmark.data.Format;
import dev.sortie.benchmark.workloads.SortKey;
import dev.sortie.benchmark.workloads.SortTask;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A task in DuckDB's SQL, in the fastest of the forms that were tried.
 *
 * <p>Where it can be, a file is read as one column of whole lines, which are written back untouched. The keys are taken
 * out in one call per line and cast to narrow types. That beats parsing into columns and printing them again, for NDJSON
 * (which would not come back byte for byte) and for CSV; it also beats the blob writer, and a call for each key. The
 * order is not made stable, which would cost it another key.
 *
 * <p>Quoted cells and the elements of a JSON array have to be parsed and printed anew. That does not give back every
 * file byte for byte, but it does give back ours.
 */
record DuckDbQuery(SortTask task) {
    /** The delimiter is one that no record holds. The header, if any, is written as the name of the one column. */
    private static final String COPY_LINES = """
            COPY (
                SELECT %s line AS "%s"
                FROM (
                    SELECT line, %s AS fields
                    FROM %s)
                ORDER BY %s
            ) TO %s (FORMAT csv, HEADER %b, DELIMITER '\1', QUOTE '', ESCAPE ''%s)
            """;

    private static final String READ_LINES = """
            read_csv(%s, columns = {line: 'VARCHAR'}, auto_detect = false,
                     header = %b, delim = '\1', quote = '', escape = ''%s)""";

    private static final String COPY_CELLS = """
            COPY (
                FROM read_csv(%s, columns = {%s}, auto_detect = false,
                              header = true, delim = ',', quote = '"', escape = '"')
                ORDER BY %s
            ) TO %s (FORMAT csv, HEADER true)
            """;

    String sql(Path input, Path output) {
        Format format = task.dataset().format();
        if (format == Format.QUOTED_CSV) {
            String columns = task.dataset().names().stream()
                    .map(name -> literal(name) + ": 'VARCHAR'")
                    .collect(joining(", "));
            return COPY_CELLS.formatted(literal(input), columns, order(), literal(output));
        }
        List<String> header = task.dataset().header();
        String name = header.isEmpty() ? "line" : String.join(format.lineEnd, header);
        String options = (format.lineEnd.equals("\n") ? "" : ", NEW_LINE '\\r\\n'")
                + (task.output() == FileEncoding.PLAIN ? "" : ", USE_TMP_FILE false");
        return COPY_LINES.formatted(
                distinct(),
                name.replace("\"", "\"\""),
                fields(),
                lines(input),
                order(),
                literal(output),
                !header.isEmpty(),
                options);
    }

    private String lines(Path input) {
        return switch (task.input()) {
            case PLAIN -> readLines(input, "");
            case UTF_16 -> readLines(input, ", encoding = 'utf-16'");
            case GZIP -> readLines(input, ", compression = 'gzip'");
            case ZSTD -> readLines(input, ", compression = 'zstd'");
            case JSON_ARRAY ->
                "(SELECT json(json) AS line FROM read_json_objects(" + literal(input) + ", format = 'array'))";
        };
    }

    private String readLines(Path input, String options) {
        int headerLines = task.dataset().header().size();
        return READ_LINES.formatted(
                literal(input), headerLines > 0, options + (headerLines > 1 ? ", skip = " + (headerLines - 1) : ""));
    }

    private String fields() {
        Format format = task.dataset().format();
        if (task.keys().isEmpty()) {
            return "NULL";
        }
        if (format == Format.NDJSON) {
            String paths =
                    task.keys().stream().map(key -> literal("$." + key.field())).collect(joining(", "));
            return "json_extract_string(line, " + (task.keys().size() == 1 ? paths : "[" + paths + "]") + ")";
        }
        return "string_split(line, " + literal(format.splitDelimiter()) + ")";
    }

    private String distinct() {
        return task.unique() ? "DISTINCT ON (" + order().replace(" DESC", "") + ")" : "";
    }

    private String order() {
        String terms = task.keys().isEmpty()
                ? "line"
                : IntStream.range(0, task.keys().size()).mapToObj(this::terms).collect(joining(", "));
        return terms + (task.limit().isPresent() ? " LIMIT " + task.limit().getAsInt() : "");
    }

    private String terms(int index) {
        SortKey key = task.keys().get(index);
        return expressions(key.type()).stream()
                .map(expression -> expression.replace("#", value(index)) + (key.descending() ? " DESC" : ""))
                .collect(joining(", "));
    }

    private String value(int index) {
        String field = task.keys().get(index).field();
        return switch (task.dataset().format()) {
            case QUOTED_CSV -> '"' + field + '"';
            case NDJSON -> task.keys().size() == 1 ? "fields" : "fields[" + (index + 1) + "]";
            default -> "fields[" + task.dataset().splitIndex(field) + "]";
        };
    }

    /** What to order by, with # for the value. Where DuckDB lacks a type, these rely on the shape of our values. */
    private List<String> expressions(SortKey.Type type) {
        return switch (type) {
            case TEXT -> List.of("#::VARCHAR");
            case MONEY -> List.of("#::DECIMAL(9, 2)");
            case DATE -> List.of("#::DATE");
            // Under a limit few keys are compared more than once, so parsing them does not pay.
            case TIME -> List.of(task.limit().isPresent() ? "#::VARCHAR" : "#::TIMESTAMP");
            case GERMAN -> List.of("# COLLATE de");
            case ANY_CASE -> List.of("lower(#)");
            case NATURAL -> parts("string_split(#, '-')", "VARCHAR", "USMALLINT", "USMALLINT");
            // A release has no fourth part, and nulls go last.
            case SEMVER ->
                parts(
                        "string_split(replace(#, '-', '.'), '.')",
                        "UTINYINT",
                        "UTINYINT",
                        "UTINYINT",
                        "VARCHAR",
                        "UTINYINT");
            case IPV4 -> parts("string_split(#, '.')", "UTINYINT", "UTINYINT", "UTINYINT", "UTINYINT");
            // This beats parse_formatted_bytes.
            case SIZE -> List.of("left(#, -1)::FLOAT * (1::BIGINT << (10 * instr('KMGT', right(#, 1))))");
            case INTEGER -> List.of("#::BIGINT");
            case SCIENTIFIC -> List.of("#::DOUBLE");
            case DOLLARS -> List.of("replace(replace(#, '$', ''), ',', '')::DECIMAL(9, 2)");
            case DECIMAL_COMMA -> List.of("replace(replace(#, '.', ''), ',', '.')::DECIMAL(9, 2)");
            case DAY_FIRST_TIME -> List.of("strptime(#, '%d/%m/%Y %H:%M')");
            case NAMED_MONTH -> List.of("strptime(#, '%d-%b-%Y')::DATE");
            case DIRTY_MONEY -> List.of("TRY_CAST(# AS DECIMAL(9, 2))");
        };
    }

    /** The elements of a list, each cast to its type. DuckDB works the list out once. */
    private static List<String> parts(String list, String... types) {
        return IntStream.range(0, types.length)
                .mapToObj(i -> list + "[" + (i + 1) + "]::" + types[i])
                .toList();
    }

    private static String literal(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }
}
