package dev.sortie.cli;

import dev.sortie.client.SortieClient;
import dev.sortie.engine.Engine;
import dev.sortie.engine.SortRequest;
import dev.sortie.job.input.InputOrder;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import java.io.IOException;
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
        description = "Sort files, directories, S3 objects or standard input into one result.",
        versionProvider = SortieCommand.Version.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "%nExamples:",
            "  sortie sort events.ndjson --by user.id,ts:desc",
            "  sortie sort sales.csv --by date -o sales.csv",
            "  sortie sort 2030.csv.gz 2031.csv.gz --by total:desc --limit 10",
            "  sortie sort revisions.csv --by page,rev:desc --unique=page",
            "  sortie sort 'logs/**/*.gz' --by ts -o by-day/ --split-by ts:day",
            "  sortie sort s3://lake/raw/ --by ts -o s3://lake/sorted/ --compress zstd",
            "  sortie sort events.ndjson --by ts --unique=id",
            "  sortie sort -m monday.csv tuesday.csv --by ts",
            "  sortie sort train.ndjson --shuffle 42",
            "  du -h | sortie sort --by 1:size",
            "  sortie sort sales.csv --by date --check",
            "  sortie sort *.csv --by date -o all.csv --server http://localhost:8080",
            "%nExit codes:",
            "  0 done, 1 not in order, 2 bad options, 3 bad data, 4 any other failure"
        })
final class SortCommand implements Callable<Integer> {
    @picocli.CommandLine.Parameters(
            paramLabel = "INPUT",
            description = {
                "A file, a directory, a quoted pattern with * or **, or any of these as s3://BUCKET/KEY. None, or -, is standard input.",
                "Plain, or gzip, zstd, xz, bzip2, lz4 or zip. Several files must have the same header."
            })
    private List<String> inputs = new ArrayList<>();

    @Mixin
    private SortOptions sort = new SortOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private SplitOptions split = new SplitOptions();

    @Option(
            names = {"-c", "--check"},
            description = "Write nothing, and name the first line of each file that is out of order.")
    private boolean check;

    @Mixin
    private ResourceOptions machine = new ResourceOptions();

    @Mixin
    private ServerOptions service = new ServerOptions();

    @Option(names = "--local", description = "Sort here, even though SORTIE_SERVER is set.")
    private boolean local;

    @Mixin
    private JobOptions job = new JobOptions();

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
        boolean remote = isRemote();
        SortRequest request = SortParameters.parse(new Parameters(sort.parameters()));
        if (check && (output.isGiven() || request.limitSpec().isBounded())) {
            throw CommandException.usage("--check writes nothing, so it takes no --output, --compress or --limit.");
        }
        if (check && (request.options().needsSecondSort() || request.options().isShuffle())) {
            throw CommandException.usage(
                    "--check compares each record with the one before, so it takes no --shuffle, and --unique only with the leading fields of --by.");
        }
        if (!split.parameters().isEmpty() && !output.isDirectory()) {
            throw CommandException.usage(
                    "--split-size, --split-records and --split-by need a directory as the output, as in -o sorted/.");
        }
        try (Buckets buckets = new Buckets()) {
            List<InputFile> sources = new InputArguments(buckets, !sort.hasDelimiter()).expand(inputs);
            if (check) {
                return new LocalCheck(machine.engine(), request).run(sources).code;
            }
            if (output.isInStore() && !remote) {
                sortIntoStore(sources, request, buckets);
            } else {
                sortIntoFile(sources, request, remote);
            }
        }
        return ExitCode.DONE.code;
    }

    /** The variable is only a default, so it gives way to what only a local sort can do. {@code --server} does not. */
    private boolean isRemote() {
        boolean localOnly = local || check || machine.isGiven();
        if (service.isExplicit() && localOnly) {
            throw CommandException.usage(
                    "--local, --check, --memory, --threads, --temp-dir and --max-record-size do not go with --server.");
        }
        boolean remote = service.isExplicit() || (service.url() != null && !localOnly && !output.isInStore());
        if (!remote
                && (service.timeout != null
                        || service.cacert != null
                        || !job.parameters().isEmpty())) {
            throw CommandException.usage("--cacert, --timeout, --ttl and --copies need --server"
                    + (service.url() == null ? "." : ", and the other options make this sort local."));
        }
        return remote;
    }

    private OutputNameCheck names() {
        return new OutputNameCheck(output, sort.declaresFormat());
    }

    private void sortIntoStore(List<InputFile> sources, SortRequest request, Buckets buckets) throws IOException {
        try (StoreOutput target = output.openInStore(split, request, buckets);
                Progress progress = Progress.start()) {
            new LocalSort(machine.engine(), request, progress, names(), target)
                    .run(InputOrder.of(sources, machine::engine, request.options()));
        }
    }

    private void sortIntoFile(List<InputFile> sources, SortRequest request, boolean remote)
            throws IOException, InterruptedException {
        try (CommandOutput target = output.open();
                Progress progress = Progress.start()) {
            InputOrder<InputFile> order = InputOrder.of(sources, machine::engine, request.options());
            // A job with several parts needs at least one record, so empty inputs are handled locally.
            if (!remote || order.allEmpty()) {
                Engine engine = machine.engine();
                FileOutput file = new FileOutput(target, output.compression(engine.settings()));
                new LocalSort(engine, request, progress, names(), file).run(order);
            } else {
                // A shuffle depends on each file's number, which there is that of its part.
                sortRemotely(request.options().isShuffle() ? sources : order.sources(), target, progress);
            }
            target.commit();
        }
    }

    private void sortRemotely(List<InputFile> parts, CommandOutput target, Progress progress)
            throws InterruptedException {
        if (parts.size() > JobRequest.MAX_PARTS) {
            throw CommandException.usage("--server takes at most " + JobRequest.MAX_PARTS
                    + " files, one for each part of the job. Join some, or sort with --local.");
        }
        Map<String, List<String>> parameters = sort.parameters();
        parameters.putAll(job.parameters());
        parameters.put("parts", List.of(String.valueOf(parts.size())));
        try (SortieClient client = service.connect()) {
            try {
                new RemoteSort(client, progress).run(parts, parameters, names(), target);
            } catch (CommandException e) {
                throw service.isExplicit() || client.wasReached()
                        ? e
                        : e.withHint(ServerOptions.URL_VARIABLE + " names this server. To sort here, add --local.");
            }
        }
    }
}
