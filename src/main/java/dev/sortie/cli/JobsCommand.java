package dev.sortie.cli;

import dev.sortie.client.RemoteJob;
import dev.sortie.client.ServerException;
import dev.sortie.client.SortieClient;
import dev.sortie.runtime.error.ErrorKind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import tools.jackson.databind.JsonNode;

/** {@code sortie jobs}. */
@Command(
        name = "jobs",
        mixinStandardHelpOptions = true,
        versionProvider = SortieCommand.Version.class,
        scope = ScopeType.INHERIT,
        description = "Submit, watch, list, fetch and delete the jobs on a service.",
        subcommands = SubmitCommand.class,
        footer = {
            "%nExamples:",
            SubmitCommand.EXAMPLE,
            JobsCommand.STATUS,
            JobsCommand.LIST,
            JobsCommand.GET,
            JobsCommand.LOOKUP,
            JobsCommand.DELETE
        })
final class JobsCommand {
    static final String STATUS = "  sortie jobs status nightly --wait";
    static final String LIST = "  sortie jobs list --state failed --server http://localhost:8080";
    static final String GET = "  sortie jobs get year -o year.csv.zst";
    static final String LOOKUP = "  sortie jobs get events --key alice --from 2031-03-01 --limit 10";
    static final String DELETE = "  sortie jobs delete year";

    private static final List<String> COLUMNS =
            List.of("id", "state", "inputRecords", "inputBytes", "createdAt", "expiresAt", "order");

    @Mixin
    ServerOptions service = new ServerOptions();

    @Command(
            name = "status",
            description = "Show a job. If it has failed, exit with 3 for bad data, or else with 4.",
            footer = {"%nExample:", STATUS})
    void status(@Parameters(paramLabel = "ID") String id, @Mixin OwnerOption owner, @Mixin JobReport report)
            throws IOException, InterruptedException {
        try (SortieClient client = service.connect()) {
            RemoteJob job = new RemoteJob(client, id, owner.parameters());
            report.show(job, job.status());
        }
    }

    @Command(
            name = "list",
            description = "List the jobs as TSV, newest first.",
            footer = {"%nExample:", LIST})
    void list(
            @Option(
                            names = "--state",
                            paramLabel = "STATE",
                            description =
                                    "Only those that are receiving, queued, sorting, writing, succeeded or failed.")
                    @Nullable
                    String state,
            @Mixin OwnerOption owner)
            throws IOException, InterruptedException {
        Map<String, List<String>> query = new TreeMap<>(owner.parameters());
        if (state != null) {
            query.put("state", List.of(state));
        }
        try (SortieClient client = service.connect();
                CommandOutput target = CommandOutput.open(null)) {
            JsonNode page = client.get("/v1/jobs" + SortieClient.query(query), "jobs");
            writeRow(target, COLUMNS.stream());
            while (true) {
                for (JsonNode job : page.path("jobs")) {
                    writeRow(target, COLUMNS.stream().map(name -> job.path(name).asString("")));
                }
                if (!page.hasNonNull("next")) {
                    return;
                }
                query.put("after", List.of(page.path("next").asString()));
                page = client.get("/v1/jobs" + SortieClient.query(query), "jobs");
            }
        }
    }

    private static void writeRow(CommandOutput target, Stream<String> cells) {
        List<String> plain = cells.map(CommandException::printable).toList();
        target.write(StandardCharsets.UTF_8.encode(String.join("\t", plain) + "\n"));
    }

    @Command(
            name = "get",
            description = "Fetch a job's result, or look records up in it. The job stays.",
            footer = {"%nExamples:", GET, LOOKUP})
    void get(
            @Parameters(paramLabel = "ID") String id,
            @Mixin OwnerOption owner,
            @Mixin OutputOptions output,
            @Mixin SelectionOptions selection)
            throws IOException, InterruptedException {
        try (SortieClient client = service.connect();
                CommandOutput target = output.open();
                Progress progress = Progress.start()) {
            RemoteJob job = new RemoteJob(client, id, owner.parameters());
            Map<String, List<String>> parameters = selection.parameters();
            parameters.putAll(output.downloadParameters());
            new OutputNameCheck(output, true).check(job);
            RemoteSort.download(job, parameters, target, progress);
            target.commit();
        }
    }

    @Command(
            name = "delete",
            description = "Delete jobs.",
            footer = {"%nExample:", DELETE})
    int delete(@Parameters(paramLabel = "ID", arity = "1..*") List<String> ids, @Mixin OwnerOption owner)
            throws InterruptedException {
        try (SortieClient client = service.connect()) {
            int exit = ExitCode.DONE.code;
            for (RemoteJob job : ids.stream()
                    .map(id -> new RemoteJob(client, id, owner.parameters()))
                    .toList()) {
                try {
                    job.delete();
                } catch (ServerException e) {
                    if (e.problem().kind() != ErrorKind.NOT_FOUND) {
                        throw e;
                    }
                    exit = CommandException.of(e).report();
                }
            }
            return exit;
        }
    }
}
