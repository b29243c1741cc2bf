package dev.sortie.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** How a server keeps a job. */
final class JobOptions {
    @Option(names = "--ttl", paramLabel = "TIME", description = "With a server: when the job expires, such as 30m.")
    private List<String> ttl = new ArrayList<>();

    @Option(names = "--copies", paramLabel = "N", description = "With a server: on how many replicas the job is kept.")
    private List<String> copies = new ArrayList<>();

    /** The options that were given, as query parameters. */
    Map<String, List<String>> parameters() {
        return SortOptions.given(Map.of("ttl", ttl, "copies", copies));
    }
}
