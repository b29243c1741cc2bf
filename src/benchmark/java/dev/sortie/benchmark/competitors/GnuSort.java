package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.data.FileEncoding;
import dev.sortie.benchmark.data.Format;
import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.workloads.InputFiles;
import dev.sortie.benchmark.workloads.Operation;
import dev.sortie.benchmark.workloads.SortKey;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Sorts with GNU sort, in the C locale and on every core. Decoding and compression run in a pipeline around it. It
 * skips JSON, CSV with delimiters inside quotes, limits, and key types for which it has no option.
 */
final class GnuSort implements Competitor {
    /**
     * GNU sort is fastest with a small buffer, because its merge sort follows pointers all over the buffer and misses
     * the cache. For 1 GB of URLs, this size takes a third less time than a buffer that holds the whole input.
     */
    private static final int BUFFER_MEBIBYTES = 32;

    /** Merges all runs in one pass; the default is 16 at a time. */
    private static final int FAN_IN = 512;

    /**
     * Copies the {@code $0} header lines, then sorts the rest. On a seekable input, {@code head} leaves the file
     * position just after the lines that it copied.
     */
    private static final String HEADER_THEN_SORT = "head -n \"$0\" && exec sort \"$@\"";

    /** The same for a pipe, where {@code head} would consume more than the header. {@code read} never reads ahead. */
    private static final String PIPED_HEADER_THEN_SORT =
            "{ for _ in $(seq \"$0\"); do IFS= read -r line; printf '%s\\n' \"$line\"; done; exec sort \"$@\"; }";

    private final Path temporaryDirectory;
    private final String version;

    GnuSort(Path temporaryDirectory) throws IOException, InterruptedException {
        this.temporaryDirectory = temporaryDirectory;
        String banner = Commands.run(new ProcessBuilder("sort", "--version"))
                .lines()
                .findFirst()
                .orElse("");
        if (!banner.contains("GNU")) {
            throw new IOException("The sort on the path is not GNU's: " + banner);
        }
        version = banner.substring(banner.lastIndexOf(' ') + 1);
    }

    @Override
    public String id() {
        return "sort";
    }

    @Override
    public String version() {
        return version;
    }

    @Override
    public String name() {
        return "GNU sort " + version;
    }

    @Override
    public List<Competitor> variants(SortTask task) {
        return List.of(task.isShuffle() ? new GnuShuf(version) : this);
    }

    @Override
    public Optional<Sort> prepare(SortTask task) {
        Format format = task.dataset().format();
        if (format == Format.NDJSON
                || format == Format.QUOTED_CSV
                || task.limit().isPresent()
                || task.isShuffle()
                || task.operation() instanceof Operation.FirstOfGroup
                || task.keys().stream().anyMatch(key -> ranges(key.type()).isEmpty())) {
            return Optional.empty();
        }
        if (task.isMerge()) {
            return Optional.of((input, output) -> merge(task, input, output));
        }
        var command = new ProcessBuilder(shell(task));
        command.command().add(String.valueOf(task.dataset().header().size()));
        command.command().addAll(arguments(task));
        command.environment().put("LC_ALL", "C");
        return Optional.of((input, output) ->
                Commands.run(command.redirectInput(input.toFile()).redirectOutput(output.toFile())));
    }

    /** The files must have no header. */
    private void merge(SortTask task, Path directory, Path output) throws IOException, InterruptedException {
        var command = new ProcessBuilder("sort", "-m");
        command.command().addAll(arguments(task));
        InputFiles.list(directory).forEach(file -> command.command().add(file.toString()));
        command.environment().put("LC_ALL", "C");
        Commands.run(command.redirectOutput(output.toFile()));
    }

    private static List<String> shell(SortTask task) {
        String script = switch (task.input()) {
            case PLAIN -> HEADER_THEN_SORT;
            case UTF_16 -> "iconv -f UTF-16 -t UTF-8 | " + PIPED_HEADER_THEN_SORT;
            case GZIP -> "pigz -d | " + PIPED_HEADER_THEN_SORT;
            case ZSTD -> "zstd -q -d | " + PIPED_HEADER_THEN_SORT;
            case JSON_ARRAY -> throw new IllegalArgumentException("GNU sort reads no JSON");
        };
        if (task.output() != FileEncoding.PLAIN) {
            script = "{ " + script + "; } | " + task.output().compressor();
        }
        return new ArrayList<>(List.of("sh", "-c", script));
    }

    private List<String> arguments(SortTask task) {
        var arguments = new ArrayList<>(List.of(
                "-S" + Math.min(BUFFER_MEBIBYTES, task.memoryMebibytes().orElse(BUFFER_MEBIBYTES)) + "M",
                "--batch-size=" + FAN_IN,
                "--parallel=" + Runtime.getRuntime().availableProcessors(),
                "--temporary-directory=" + temporaryDirectory));
        if (!task.keys().isEmpty()) {
            // --stable is faster: without it, sort compares whole lines when their keys are equal.
            arguments.addAll(List.of("--stable", "-t" + task.dataset().format().splitDelimiter()));
        }
        if (task.unique()) {
            arguments.add("--unique");
        }
        for (SortKey key : task.keys()) {
            String column = String.valueOf(task.dataset().splitIndex(key.field()));
            for (String range : ranges(key.type())) {
                arguments.add("-k" + range.replace("#", column) + (key.descending() ? "r" : ""));
            }
        }
        return arguments;
    }

    /** The {@code -k} arguments for a key type, with {@code #} standing for the column. Empty if it is unsupported. */
    private static List<String> ranges(SortKey.Type type) {
        return switch (type) {
            case TEXT, DATE, TIME -> List.of("#,#");
            case MONEY, INTEGER -> List.of("#,#n");
            case SCIENTIFIC -> List.of("#,#g");
            case ANY_CASE -> List.of("#,#f");
            case NATURAL, IPV4 -> List.of("#,#V");
            case SIZE -> List.of("#,#h");
            case DAY_FIRST_TIME -> List.of("#.7,#.10", "#.4,#.5", "#.1,#.2", "#.12,#");
            case NAMED_MONTH -> List.of("#.8,#", "#.4,#.6M", "#.1,#.2");
            // These need a locale that few servers have.
            case GERMAN, DOLLARS, DECIMAL_COMMA -> List.of();
            // GNU sort would put a release before its pre-releases, and invalid numbers first.
            case SEMVER, DIRTY_MONEY -> List.of();
        };
    }
}
