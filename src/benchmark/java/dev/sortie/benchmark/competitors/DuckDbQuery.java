package dev.sortie.benchmark.competitors;

import static java.util.stream.Collectors.joining;

import dev.sortie.benchmark.data.FileEncoding;
import dev.sortie.benchmark.data.Format;
import dev.sortie.benchmark.workloads.Operation.FirstOfGroup;
import dev.sortie.benchmark.workloads.SortKey;
import dev.sortie.benchmark.workloads.SortTask;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Translates a task into DuckDB's SQL, in the fastest of the forms that were tried.
 *
 * <p>Where possible, the file is read as one column of whole lines, which are written back unchanged. The keys are
 * extracted by one function call per line and cast to narrow types. For both CSV and NDJSON this is faster than parsing
 * into columns and formatting them again (which would also change NDJSON's bytes). It is also faster than the blob
 * writer, and than one call per key. The order is not made stable, as that would cost DuckDB another key.
 *
 * <p>CSV with quoted cells and the elements of a JSON array do have to be parsed and formatted again. That does not
 * preserve the bytes of every file, but it does preserve those of the generated inputs.
 *
 * @param grouping used only if the task keeps the first records of each group, which needs NDJSON
 */
record DuckDbQuery(SortTask task, DuckDbGrouping grouping) {
    /** The delimiter, byte 1, occurs in no record. The header, if any, is written as the name of the only column. */
    private static final String COPY_LINES = """
            COPY (
                SELECT %s line AS "%s"
                FROM (
                    SELECT line, %s AS fields
                    FROM %s)
                ORDER BY %s
            ) TO %s (FORMAT csv, HEADER %b, DELIMITER '\1', QUOTE '', ESCAPE ''%s)
            """;

    private static final String COPY_GROUPS = """
            COPY (
                WITH keyed AS (
                    SELECT line, %s AS grp, %s AS val FROM (
                        SELECT line, json_extract_string(line, [%s, %s]) AS fields FROM %s))
                %s
            ) TO %s (FORMAT csv, HEADER false, DELIMITER '\1', QUOTE '', ESCAPE '')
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
        if (task.operation() instanceof FirstOfGroup(SortKey group, int keep)) {
            SortKey rank = task.keys().getLast();
            return COPY_GROUPS.formatted(
                    expressions(group.type()).getFirst().replace("#", "fields[1]"),
                    expressions(rank.type()).getFirst().replace("#", "fields[2]"),
                    literal("$." + group.field()),
                    literal("$." + rank.field()),
                    lines(input),
                    grouping.select(keep, rank.descending(), task.keys().size() > 1),
                    literal(output));
        }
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
                literal(task.isMerge() ? input.resolve("*") : input),
                headerLines > 0,
                options + (headerLines > 1 ? ", skip = " + (headerLines - 1) : ""));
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
        if (task.isShuffle()) {
            return "random()";
        }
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

    /**
     * The ORDER BY expressions for a key type, with {@code #} standing for the field. For types that DuckDB lacks, they
     * are correct only for the values that the benchmark generates.
     */
    private List<String> expressions(SortKey.Type type) {
        return switch (type) {
            case TEXT -> List.of("#::VARCHAR");
            case MONEY -> List.of("#::DECIMAL(9, 2)");
            case DATE -> List.of("#::DATE");
            // With a limit, most keys are compared only once, so parsing them costs more than it saves.
            case TIME -> List.of(task.limit().isPresent() ? "#::VARCHAR" : "#::TIMESTAMP");
            case GERMAN -> List.of("# COLLATE de");
            case ANY_CASE -> List.of("lower(#)");
            case NATURAL -> parts("string_split(#, '-')", "VARCHAR", "USMALLINT", "USMALLINT");
            // A release has no fourth part, and NULL sorts last, so it follows its pre-releases.
            case SEMVER ->
                parts(
                        "string_split(replace(#, '-', '.'), '.')",
                        "UTINYINT",
                        "UTINYINT",
                        "UTINYINT",
                        "VARCHAR",
                        "UTINYINT");
            case IPV4 -> parts("string_split(#, '.')", "UTINYINT", "UTINYINT", "UTINYINT", "UTINYINT");
            // Faster than parse_formatted_bytes.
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

    /** Returns {@code list[1]::types[0]}, {@code list[2]::types[1]} and so on. DuckDB evaluates {@code list} once. */
    private static List<String> parts(String list, String... types) {
        return IntStream.range(0, types.length)
                .mapToObj(i -> list + "[" + (i + 1) + "]::" + types[i])
                .toList();
    }

    static String literal(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }
}
