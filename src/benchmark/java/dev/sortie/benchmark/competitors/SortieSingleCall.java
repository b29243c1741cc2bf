package dev.sortie.benchmark.competitors;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.data.Dataset;
import dev.sortie.benchmark.data.FileEncoding;
import dev.sortie.benchmark.data.Format;
import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.workloads.Operation;
import dev.sortie.benchmark.workloads.SortKey;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.IOException;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Sorts with {@code /v1/sort} through curl, upload and download included. The request names no format, and only the key
 * types that cannot be inferred, so the time includes inference.
 */
public record SortieSingleCall(ServerPool servers) implements Competitor {
    @Override
    public String id() {
        return "single-call";
    }

    @Override
    public String name() {
        return "Sortie";
    }

    @Override
    public boolean isSortie() {
        return true;
    }

    @Override
    public Optional<Sort> prepare(SortTask task) throws IOException, InterruptedException {
        if (task.isMerge()) {
            return Optional.empty();
        }
        String url = servers.with(task.memoryMebibytes()).address() + "/v1/sort"
                + query(sortParameters(task), resultParameters(task));
        return Optional.of((input, output) -> Commands.curl("-T", input, "-o", output, url));
    }

    /** Builds a query string from the non-empty {@code parameters}, with its leading {@code ?}. */
    public static String query(String... parameters) {
        String query = Stream.of(parameters).filter(not(String::isEmpty)).collect(joining("&"));
        return query.isEmpty() ? "" : "?" + query;
    }

    /** The query parameters that describe the result. A job takes them on its download. */
    static String resultParameters(SortTask task) {
        return task.output() == FileEncoding.PLAIN ? "" : "compress=" + Options.id(task.output());
    }

    /** The query parameters that describe the sort. A job takes them on its upload. */
    public static String sortParameters(SortTask task) {
        var query = new StringJoiner("&");
        if (!task.keys().isEmpty()) {
            query.add(task.keys().stream()
                    .map(key -> field(task.dataset(), key) + type(key) + (key.descending() ? ":desc" : ""))
                    .collect(joining(",", "by=", "")));
        }
        task.limit().ifPresent(limit -> query.add("limit=" + limit));
        switch (task.operation()) {
            case Operation.Sort() -> {}
            case Operation.Merge _ -> query.add("merge=true");
            case Operation.Shuffle() -> query.add("shuffle=1");
            case Operation.FirstOfGroup(SortKey group, int keep) ->
                query.add("unique=" + field(task.dataset(), group) + (keep == 1 ? "" : "&keep=" + keep));
        }
        if (task.unique()) {
            query.add("unique=true");
        }
        if (task.keys().stream().anyMatch(key -> key.type() == SortKey.Type.DIRTY_MONEY)) {
            query.add("invalid=last");
        }
        return query.toString();
    }

    private static String field(Dataset dataset, SortKey key) {
        return dataset.format() == Format.TEXT ? String.valueOf(dataset.column(key.field())) : key.field();
    }

    private static String type(SortKey key) {
        return switch (key.type()) {
            case TEXT, MONEY, DATE, TIME, INTEGER, SCIENTIFIC, DOLLARS, NAMED_MONTH, DIRTY_MONEY -> "";
            case GERMAN -> ":text(de)";
            case ANY_CASE -> ":ignore-case";
            case NATURAL -> ":natural";
            case SEMVER -> ":semver";
            case IPV4 -> ":ip";
            case SIZE -> ":size";
            case DECIMAL_COMMA -> ":number(decimal-comma)";
            case DAY_FIRST_TIME -> ":time(dd/MM/yyyy%20HH:mm)";
        };
    }
}
