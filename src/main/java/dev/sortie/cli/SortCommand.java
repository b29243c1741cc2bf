package dev.sortie.cli;

import dev.sortie.client.SortieClient;
import dev.sortie.engine.SortRequest;
import dev.sortie.job.input.InputOrder;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sortie sort}. */
@Command(
        name = "sort",
        description = "Sort files, or standard input, into one result.",
        versionProvider = SortieCommand.Version.class,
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
            description =
                    "Plain, or gzip, zstd, xz, bzip2, lz4 or zip. Several must have the same header. None, or -, is standard input.")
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
    private ResourceOptions machine = new ResourceOptions();

    @Mixin
    private ServerOptions service = new ServerOptions();

    @Option(
            names = "--ttl",
            paramLabel = "TIME",
            description = "With --server: when the job expires, finished or not, such as 30m.")
    private @Nullable String ttl;

    @Option(names = "--copies", paramLabel = "N", description = "With --server: on how many replicas the job is kept.")
    private @Nullable String copies;

    @Mixin
    private GnuOptions gnu = new GnuOptions();

    // These two have no short names here, because GNU sort uses -h and -V for orderings.
    @Option(names = "--help", usageHelp = true, description = "Show this help message and exit.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Print version information and exit.")
    boolean version;

    @Override
    public Integer call() throws IOException, InterruptedException {
        gnu.refuse(sort.reverse);
        String server = service.url;
        if (server == null && (service.timeout != null || ttl != null || copies != null)) {
            throw CommandException.usage("--timeout, --ttl and --copies need --server.");
        }
        if (server != null && (check || machine.isGiven())) {
            throw CommandException.usage(
                    "--check, --memory, --threads, --temp-dir and --max-record-size do not go with --server.");
        }
        SortRequest request = SortParameters.parse(new Parameters(sort.parameters()));
        Path standardInput = Path.of(InputFile.STANDARD);
        List<InputFile> sources = new ArrayList<>();
        for (Path file : files.isEmpty() ? List.of(standardInput) : files) {
            sources.add(InputFile.of(file.toString(), !sort.hasDelimiter()));
        }
        if (Collections.frequency(files, standardInput) > 1) {
            throw CommandException.usage("Standard input can be read only once.");
        }
        if (check) {
            if (output.isGiven() || request.limitSpec().isBounded()) {
                throw CommandException.usage("--check writes nothing, so it takes no --output, --compress or --limit.");
            }
            return new LocalCheck(machine.engine(), request).run(sources).code;
        }
        OutputNameCheck names = new OutputNameCheck(output, sort.declaresFormat());
        try (CommandOutput target = output.open();
                Progress progress = Progress.start()) {
            InputOrder<InputFile> order = InputOrder.of(sources, machine::engine, request.options());
            // A job with several parts needs at least one record, so empty inputs are handled locally.
            if (server == null || order.allEmpty()) {
                new LocalSort(machine.engine(), request, progress).run(order, names, target);
            } else {
                sortRemotely(order.sources(), names, target, progress);
            }
            target.commit();
        }
        return ExitCode.DONE.code;
    }

    private void sortRemotely(List<InputFile> parts, OutputNameCheck names, CommandOutput target, Progress progress)
            throws InterruptedException {
        if (parts.size() > JobRequest.MAX_PARTS) {
            throw CommandException.usage("--server takes at most " + JobRequest.MAX_PARTS
                    + " files, one for each part of the job. Join some, or sort without it.");
        }
        Map<String, List<String>> job = sort.parameters();
        if (ttl != null) {
            job.put("ttl", List.of(ttl));
        }
        if (copies != null) {
            job.put("copies", List.of(copies));
        }
        job.put("parts", List.of(String.valueOf(parts.size())));
        try (SortieClient client = service.connect()) {
            new RemoteSort(client, progress).run(parts, job, names, target);
        }
    }
}
