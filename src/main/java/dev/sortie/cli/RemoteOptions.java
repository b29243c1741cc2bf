package dev.sortie.cli;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that apply only to a job on a server. */
final class RemoteOptions {
    @Option(
            names = "--ttl",
            paramLabel = "TIME",
            description = "With --server: when the job expires, finished or not, such as 30m.")
    private @Nullable String ttl;

    @Option(names = "--copies", paramLabel = "N", description = "With --server: on how many replicas the job is kept.")
    private @Nullable String copies;

    /** The options that were given, as query parameters. */
    Map<String, List<String>> parameters() {
        Map<String, List<String>> given = new TreeMap<>();
        if (ttl != null) {
            given.put("ttl", List.of(ttl));
        }
        if (copies != null) {
            given.put("copies", List.of(copies));
        }
        return given;
    }
}
