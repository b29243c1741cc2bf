package dev.sortie.cli;

import dev.sortie.client.RemoteJob;
import dev.sortie.client.ServerException;
import dev.sortie.client.SortieClient;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sortie jobs submit}. */
@Command(
        name = SubmitCommand.NAME,
        description =
                "Start a job that reads the service's stores, and goes on without this command. It is safe to repeat.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"%nExample:", SubmitCommand.EXAMPLE})
final class SubmitCommand implements Callable<Integer> {
    static final String NAME = "submit";
    static final String EXAMPLE = "  sortie jobs submit nightly 'lake/raw/*.gz' --by ts -o lake/sorted/ --wait";

    /** The start of a path that no store's name can begin, or a name without a slash. */
    private static final Pattern NOT_IN_STORE = Pattern.compile("(?s)[/.~].*|[^/]*|[^/]*://.*");

    @ParentCommand
    private JobsCommand jobs = new JobsCommand();

    @Parameters(index = "0", paramLabel = "ID", description = "The job's name.")
    private String id = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "INPUT",
            description =
                    "STORE/path: a file, a directory that ends in /, or a quoted pattern. Or job:ID or job:OWNER/ID, a job's result.")
    private List<String> inputs = new ArrayList<>();

    @Mixin
    private SortOptions sort = new SortOptions();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "STORE/path",
            description = "A file, or a directory that ends in /. Without it, sortie jobs get fetches the result.")
    private List<String> output = new ArrayList<>();

    @Option(names = "--compress", paramLabel = "zstd|gzip", description = "Compress the output.")
    private List<String> compress = new ArrayList<>();

    @Option(
            names = "--readers",
            paramLabel = "NAMES",
            description = "The callers that may read the job, separated by commas, or * for all.")
    private List<String> readers = new ArrayList<>();

    @Mixin
    private SplitOptions split = new SplitOptions();

    @Mixin
    private JobOptions keeping = new JobOptions();

    @Mixin
    private JobReport report = new JobReport();

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<String> paths = Stream.concat(inputs.stream().filter(input -> !input.startsWith("job:")), output.stream())
                .toList();
        for (String path : paths) {
            if (NOT_IN_STORE.matcher(path).matches()) {
                throw notInStore(path, "");
            }
        }
        Map<String, List<String>> parameters = sort.parameters();
        parameters.putAll(
                SortOptions.given(Map.of("input", inputs, "output", output, "compress", compress, "readers", readers)));
        parameters.putAll(split.parameters());
        parameters.putAll(keeping.parameters());
        try (SortieClient client = jobs.service.connect()) {
            RemoteJob job = new RemoteJob(client, id);
            report.show(job, job.submit(parameters));
        } catch (ServerException e) {
            throw explain(e, paths);
        }
        return ExitCode.DONE.code;
    }

    /** {@code data/a.csv} may be in a store or on this machine. Only the server's refusal shows which was meant. */
    private static RuntimeException explain(ServerException refusal, List<String> paths) {
        Problem problem = refusal.problem();
        for (String path : paths) {
            String store = path.substring(0, path.indexOf('/'));
            if (problem.code() == ErrorCode.STORE_NOT_FOUND
                    && problem.detail().contains(Problem.quote(store))
                    && new File(store).isDirectory()) {
                return notInStore(path, problem.detail() + " ");
            }
        }
        return refusal;
    }

    private static CommandException notInStore(String path, String finding) {
        return CommandException.in(
                path,
                null,
                ExitCode.USAGE,
                finding
                        + "A job reads and writes the service's stores, as STORE/path. For files on this machine and s3:// addresses,"
                        + " use sortie sort, which uploads them if it has --server.");
    }
}
