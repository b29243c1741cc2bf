package dev.sortie.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** Whose jobs a command is about. */
final class OwnerOption {
    @Option(
            names = "--owner",
            paramLabel = "NAME",
            description = "The caller who has shared the job with you. The default is yourself.")
    private List<String> owner = new ArrayList<>();

    /** The option, if it was given, as a query parameter. */
    Map<String, List<String>> parameters() {
        return SortOptions.given(Map.of("owner", owner));
    }
}
