package dev.sortie.benchmark.competitors;

import static java.util.stream.Collectors.joining;

import dev.sortie.benchmark.data.Dataset;
import dev.sortie.benchmark.data.FileEncoding;
import dev.sortie.benchmark.processes.Interpreter;
import dev.sortie.benchmark.workloads.Operation;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Sorts with Polars, on every core, in one Python process that lasts for the whole run.
 *
 * @param types the names of the key types that the Python script supports
 */
public record Polars(Interpreter interpreter, String version, List<String> types) implements Competitor {
    private static final String SCRIPT = "src/benchmark/python/polars_peer.py";

    /**
     * Starts the script. If {@code python} cannot run it, prints a warning and returns empty.
     *
     * @param environment the variables that name an S3 server, if objects are to be sorted
     */
    public static Optional<Polars> start(String python, Map<String, String> environment) {
        var command = new ProcessBuilder(python, SCRIPT);
        command.environment().putAll(environment);
        command.environment().put("NO_PROXY", "127.0.0.1");
        try {
            var interpreter = Interpreter.start(SCRIPT, command);
            List<String> greeting = List.of(interpreter.answer().split(" "));
            return Optional.of(new Polars(interpreter, greeting.getFirst(), greeting.subList(1, greeting.size())));
        } catch (IOException unusable) {
            System.err.println(
                    "Polars is left out; name an interpreter that has it with --python. " + unusable.getMessage());
            return Optional.empty();
        }
    }

    @Override
    public String id() {
        return "polars";
    }

    @Override
    public String name() {
        return "Polars " + version;
    }

    /** A merge can sort all records, or use {@code merge_sorted}. */
    @Override
    public List<Competitor> variants(SortTask task) {
        return task.isMerge()
                ? List.of(this, new Variant(this, "merge-sorted", same -> prepare(same, true)))
                : List.of(this);
    }

    /** Skips tasks with a memory limit, which Polars lacks, and operations, files or key types that the script does not support. */
    @Override
    public Optional<Sort> prepare(SortTask task) {
        return prepare(task, false);
    }

    private Optional<Sort> prepare(SortTask task, boolean mergeSorted) {
        if (task.memoryMebibytes().isPresent()
                || !(task.operation() instanceof Operation.Sort || task.isMerge())
                || task.input() != FileEncoding.PLAIN
                || task.output() != FileEncoding.PLAIN
                || !task.keys().stream()
                        .allMatch(key -> types.contains(key.type().name()))) {
            return Optional.empty();
        }
        return Optional.of(
                (input, output) -> interpreter.ask(request(task, input.toString(), output.toString(), mergeSorted)));
    }

    /** {@code input} and {@code output} are both files, or both {@code s3://} addresses. */
    public void sort(SortTask task, String input, String output) throws IOException {
        interpreter.ask(request(task, input, output, false));
    }

    private static String request(SortTask task, String input, String output, boolean mergeSorted) {
        Dataset dataset = task.dataset();
        return """
                {"input": %s, "output": %s, "format": "%s", "delimiter": %s, "lineEnd": %s, "top": %s, \
                "names": %s, "keys": %s, "limit": %s, "unique": %b, "mergeSorted": %b}\
                """.formatted(
                        quoted(input),
                        quoted(output),
                        dataset.format(),
                        quoted(dataset.format().delimiter),
                        quoted(dataset.format().lineEnd),
                        quoted(dataset.headerText()),
                        dataset.names().stream().map(Polars::quoted).toList(),
                        task.keys().stream()
                                .map(key -> "{\"field\": %s, \"type\": \"%s\", \"descending\": %b}"
                                        .formatted(quoted(key.field()), key.type(), key.descending()))
                                .toList(),
                        task.limit().isPresent() ? task.limit().getAsInt() : "null",
                        task.unique(),
                        mergeSorted);
    }

    /** Returns {@code text} as a JSON string, with everything but ASCII letters and digits escaped. */
    private static String quoted(Object text) {
        return text.toString()
                .chars()
                .mapToObj(unit -> unit < 128 && Character.isLetterOrDigit(unit)
                        ? Character.toString(unit)
                        : "\\u" + HexFormat.of().toHexDigits((char) unit))
                .collect(joining("", "\"", "\""));
    }

    @Override
    public void close() throws InterruptedException {
        interpreter.close();
    }
}
