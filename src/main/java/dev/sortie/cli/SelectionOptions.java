package dev.sortie.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** Which records of a job's result to fetch: a lookup by key, a page, or a page of a lookup. */
final class SelectionOptions {
    @Option(
            names = "--key",
            paramLabel = "VALUE",
            parameterConsumer = SortOptions.Verbatim.class,
            description = "Only the records whose first key has this value. Repeat it for the next keys.")
    private List<String> key = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "VALUE",
            parameterConsumer = SortOptions.Verbatim.class,
            description = "Only those from this value on, in the result's order. It applies to the first key that"
                    + " --key does not give and, repeated, to the next.")
    private List<String> from = new ArrayList<>();

    @Option(
            names = "--to",
            paramLabel = "VALUE",
            parameterConsumer = SortOptions.Verbatim.class,
            description = "Only those before this value, which is given as for --from.")
    private List<String> to = new ArrayList<>();

    @Option(names = "--offset", paramLabel = "N", description = "Skip the first N of the records.")
    private List<String> offset = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", description = "Fetch at most N records.")
    private List<String> limit = new ArrayList<>();

    /** The options that were given, as query parameters. */
    Map<String, List<String>> parameters() {
        return SortOptions.given(Map.of("key", key, "from", from, "to", to, "offset", offset, "limit", limit));
    }
}
