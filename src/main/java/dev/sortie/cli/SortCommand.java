package dev.sortie.cli;

import dev.sortie.engine.Parameters;
import dev.sortie.engine.SortRequest;
import dev.sortie.job.model.JobRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sortie sort}. */
@Command(
        name = "sort",
        description = "Sort files, or standard input, into one result.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "%nExamples:",
            "  sortie sort events.ndjson --by user.id,ts:desc",
            "  sortie sort sales.csv --by date -o sales.csv",
            "  sortie sort 2030.csv.gz 2031.csv.gz --by total:desc --limit 10",
            "  sortie sort revisions.csv --by page,rev:desc --unique=page",
            "  du -h | sortie sort --by 1:size",
            "  sortie sort sales.csv --by date --check",
            "  sortie sort *.csv --by date -o all.csv --server http://localhost:8080",
            "%nExit codes:",
            "  0 done, 1 not in order, 2 bad options, 3 bad data, 4 any other failure"
        })
final class SortCommand implements Callable<Integer> {
    @picocli.CommandLine.Parameters(
            paramLabel = "FILE",
            description = "Plain, gzip or zstd. Several must have the same header. None, or -, is standard input.")
    private List<Path> files = new ArrayList<>();

    @Mixin
    private SortOptions sort = new SortOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Option(
            names = {"-c", "--check"},
            description = "Write nothing, and name the first line of each file that is out of order.")
    private boolean check;

    @Mixin
    private MachineOptions machine = new MachineOptions();

    @Mixin
    private RemoteOptions remote = new RemoteOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        String server = remote.server;
        if (server == null && !remote.parameters().isEmpty()) {
            throw Failure.usage("--ttl and --copies need --server.");
        }
        if (server != null && (check || machine.isGiven())) {
            throw Failure.usage(
                    "--check, --memory, --threads, --temp-dir and --max-record-size do not go with --server.");
        }
        SortRequest request = SortRequest.parse(new Parameters(sort.parameters()));
        List<Source> sources = new ArrayList<>();
        for (Path file : files.isEmpty() ? List.of(Path.of(Source.STANDARD)) : files) {
            sources.add(Source.of(file.toString()));
        }
        if (sources.stream()
                        .filter(source -> source.argument().equals(Source.STANDARD))
                        .count()
                > 1) {
            throw Failure.usage("Standard input can be read only once.");
        }
        if (check) {
            if (output.file != null
                    || !output.parameters().isEmpty()
                    || request.selection().isBounded()) {
                throw Failure.usage("--check writes nothing, so it takes no --output, --compress or --limit.");
            }
            return new LocalCheck(machine.engine(), request).run(sources).code;
        }
        try (Target target = Target.open(output.file);
                Progress progress = Progress.start()) {
            if (server == null) {
                new LocalSort(machine.engine(), request, progress).run(sources, output, target);
            } else {
                Map<String, List<String>> job = remote.parameters();
                job.putAll(sort.parameters());
                List<Source> parts = sources.size() == 1
                        ? sources
                        : Lineup.of(sources, machine.engine(), request.options(), progress)
                                .contributing();
                if (parts.size() > JobRequest.MOST_PARTS) {
                    throw Failure.usage("--server takes at most " + JobRequest.MOST_PARTS
                            + " files, one for each part of the job. Join some, or sort without it.");
                }
                try (Server service = new Server(server)) {
                    new RemoteSort(service, progress).run(parts, job, output, target);
                }
            }
            target.commit();
        }
        return Exit.DONE.code;
    }
}
