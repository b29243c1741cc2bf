package dev.sortie.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** How an output that is a directory is cut into files. */
final class SplitOptions {
    @Option(
            names = "--split-size",
            paramLabel = "SIZE",
            description = "The most that a file of a directory holds, before compression. The default is 256MB.")
    private List<String> size = new ArrayList<>();

    @Option(names = "--split-records", paramLabel = "N", description = "The most records in a file of a directory.")
    private List<String> records = new ArrayList<>();

    @Option(
            names = "--split-by",
            paramLabel = "FIELD[:UNIT]",
            description = "A subdirectory for each value of the first key, or for each hour, day, month or year of it.")
    private List<String> by = new ArrayList<>();

    /** The options that were given, as query parameters. */
    Map<String, List<String>> parameters() {
        return SortOptions.given(Map.of("split-size", size, "split-records", records, "split-by", by));
    }
}
