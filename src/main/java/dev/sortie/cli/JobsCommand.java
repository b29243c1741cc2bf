package dev.sortie.cli;

import dev.sortie.client.RemoteJob;
import dev.sortie.client.ServerException;
import dev.sortie.client.SortieClient;
import dev.sortie.runtime.error.ErrorKind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import tools.jackson.databind.JsonNode;

/** {@code sortie jobs}. */
@Command(
        name = "jobs",
        mixinStandardHelpOptions = true,
        versionProvider = SortieCommand.Version.class,
        scope = ScopeType.INHERIT,
        description = "List, fetch and delete the jobs on a service.",
        footer = {"%nExamples:", JobsCommand.LIST, JobsCommand.GET, JobsCommand.DELETE})
final class JobsCommand {
    static final String LIST = "  sortie jobs list --server http://localhost:8080";
    static final String GET = "  sortie jobs get year -o year.csv.zst --server http://localhost:8080";
    static final String DELETE = "  sortie jobs delete year --server http://localhost:8080";

    private static final List<String> COLUMNS =
            List.of("id", "state", "inputRecords", "inputBytes", "createdAt", "expiresAt", "order");

    @Mixin
    private ServerOptions service = new ServerOptions();

    @Command(
            name = "list",
            description = "List the jobs as TSV, newest first.",
            footer = {"%nExample:", LIST})
    void list() throws IOException, InterruptedException {
        try (SortieClient client = service.connect();
                CommandOutput target = CommandOutput.open(null)) {
            JsonNode page = client.get("/v1/jobs", "jobs");
            writeRow(target, COLUMNS.stream());
            while (true) {
                for (JsonNode job : page.path("jobs")) {
                    writeRow(target, COLUMNS.stream().map(name -> job.path(name).asString("")));
                }
                if (!page.hasNonNull("next")) {
                    return;
                }
                String after = SortieClient.query(
                        Map.of("after", List.of(page.path("next").asString())));
                page = client.get("/v1/jobs" + after, "jobs");
            }
        }
    }

    private static void writeRow(CommandOutput target, Stream<String> cells) {
        List<String> plain = cells.map(cell -> cell.replaceAll("\\p{Cc}", " ")).toList();
        target.write(StandardCharsets.UTF_8.encode(String.join("\t", plain) + "\n"));
    }

    @Command(
            name = "get",
            description = "Fetch a job's result. The job stays.",
            footer = {"%nExample:", GET})
    void get(@Parameters(paramLabel = "ID") String id, @Mixin OutputOptions output)
            throws IOException, InterruptedException {
        try (SortieClient client = service.connect();
                CommandOutput target = output.open();
                Progress progress = Progress.start()) {
            RemoteJob job = new RemoteJob(client, id);
            Map<String, List<String>> compression = output.downloadParameters();
            new OutputNameCheck(output, true).check(job);
            RemoteSort.download(job, compression, target, progress);
            target.commit();
        }
    }

    @Command(
            name = "delete",
            description = "Delete jobs.",
            footer = {"%nExample:", DELETE})
    int delete(@Parameters(paramLabel = "ID", arity = "1..*") List<String> ids) throws InterruptedException {
        try (SortieClient client = service.connect()) {
            int exit = ExitCode.DONE.code;
            for (RemoteJob job :
                    ids.stream().map(id -> new RemoteJob(client, id)).toList()) {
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
