package dev.sortie.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** GNU sort, comparing bytes on every core. It reads no JSON and has no limit, so it sits those tasks out. */
final class GnuSort implements Contender {
    /**
     * A small buffer is its fastest, however much memory there is: its merge sort chases pointers all over the buffer.
     * At 1 GB, against a buffer that holds everything, this takes a third off the time of URLs.
     */
    private static final int BUFFER_MEBIBYTES = 32;

    /** Merges all runs in one pass; the default is 16 at a time. */
    private static final int FAN_IN = 512;

    /** On a file, {@code head} leaves the position just after what it has copied, so sort never sees the header. */
    private static final String HEADER_THEN_SORT = "head -n \"$0\" && exec sort \"$@\"";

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
    public String name() {
        return "GNU sort " + version;
    }

    @Override
    public Optional<Sort> prepare(Task task) {
        if (task.dataset().format() == Dataset.Format.NDJSON || task.limit().isPresent()) {
            return Optional.empty();
        }
        var command = new ProcessBuilder(
                "sh",
                "-c",
                HEADER_THEN_SORT,
                String.valueOf(task.dataset().header().size()));
        command.command().addAll(arguments(task));
        command.environment().put("LC_ALL", "C");
        return Optional.of((input, output) ->
                Commands.run(command.redirectInput(input.toFile()).redirectOutput(output.toFile())));
    }

    private List<String> arguments(Task task) {
        var arguments = new ArrayList<>(List.of(
                "-S" + Math.min(BUFFER_MEBIBYTES, task.memoryMebibytes().orElse(BUFFER_MEBIBYTES)) + "M",
                "--batch-size=" + FAN_IN,
                "--parallel=" + Runtime.getRuntime().availableProcessors(),
                "--temporary-directory=" + temporaryDirectory));
        if (!task.keys().isEmpty()) {
            // Being stable spares it comparing whole rows when their keys are equal.
            arguments.addAll(List.of("--stable", "-t,"));
        }
        for (Key key : task.keys()) {
            int column = task.dataset().column(key.field());
            arguments.add("-k" + column + "," + column + (key.type() == Key.Type.MONEY ? "n" : "")
                    + (key.descending() ? "r" : ""));
        }
        return arguments;
    }
}
