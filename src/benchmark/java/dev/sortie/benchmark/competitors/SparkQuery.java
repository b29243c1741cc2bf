package dev.sortie.benchmark.competitors;

import static java.util.stream.Collectors.joining;

import dev.sortie.benchmark.data.FileEncoding;
import dev.sortie.benchmark.data.Format;
import dev.sortie.benchmark.workloads.SortKey;
import dev.sortie.benchmark.workloads.SortTask;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Translates a task into Spark's SQL. As for DuckDB, the file is read as whole lines, which are written back unchanged,
 * and the order is not made stable. The keys are columns of their own, or each comparison would extract them again.
 */
record SparkQuery(SortTask task) {
    private static final List<Format> FORMATS = List.of(Format.TEXT, Format.NDJSON, Format.CSV);

    private static final Map<SortKey.Type, String> TYPES = Map.of(
            SortKey.Type.TEXT, "STRING",
            SortKey.Type.MONEY, "DOUBLE",
            SortKey.Type.DATE, "DATE",
            SortKey.Type.TIME, "TIMESTAMP",
            SortKey.Type.INTEGER, "BIGINT");

    boolean isSupported() {
        return task.memoryMebibytes().isEmpty()
                && task.limit().isEmpty()
                && !task.unique()
                && task.input() == FileEncoding.PLAIN
                && task.output() == FileEncoding.PLAIN
                && FORMATS.contains(task.dataset().format())
                && task.keys().stream().allMatch(key -> TYPES.containsKey(key.type()));
    }

    String sql(Path input) {
        String lines = "text.`" + input + "`"
                + task.dataset().header().stream()
                        .map(header -> " WHERE value != '" + header + "'")
                        .collect(joining());
        List<SortKey> keys = task.keys();
        if (keys.isEmpty()) {
            return "SELECT value FROM " + lines + " ORDER BY value";
        }
        String columns = IntStream.range(0, keys.size())
                .mapToObj(i -> "CAST(" + value(keys.get(i)) + " AS "
                        + TYPES.get(keys.get(i).type()) + ") AS key" + i)
                .collect(joining(", "));
        String order = IntStream.range(0, keys.size())
                .mapToObj(i -> "key" + i + (keys.get(i).descending() ? " DESC" : ""))
                .collect(joining(", "));
        String source = task.dataset().format() == Format.NDJSON
                ? "(SELECT value, from_json(value, '" + schema() + "') AS fields FROM " + lines + ")"
                : lines;
        return "SELECT value FROM (SELECT value, " + columns + " FROM " + source + ") ORDER BY " + order;
    }

    /** Parsing once with a schema of the keys is faster than {@code get_json_object}. A path has one dot at most. */
    private String schema() {
        return task.keys().stream()
                .map(key -> {
                    String[] path = key.field().split("\\.");
                    // Times are left to CAST, which needs no formatter.
                    String type = key.type() == SortKey.Type.TIME ? "STRING" : TYPES.get(key.type());
                    return path[0] + " " + (path.length == 1 ? type : "STRUCT<" + path[1] + ": " + type + ">");
                })
                .collect(joining(", "));
    }

    /** For a cell, {@code substring_index} is faster than {@code split_part}. */
    private String value(SortKey key) {
        Format format = task.dataset().format();
        return format == Format.NDJSON
                ? "fields." + key.field()
                : "substring_index(substring_index(value, '%1$s', %2$s), '%1$s', -1)"
                        .formatted(format.delimiter, task.dataset().column(key.field()));
    }
}
