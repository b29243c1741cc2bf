package dev.sortie.cli;

import dev.sortie.client.RemoteJob;
import dev.sortie.client.ServerException;
import dev.sortie.client.SortieClient;
import dev.sortie.runtime.error.ProblemException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.LongConsumer;

/** Sorts files on a server, as the parts of a temporary job. The job is deleted when the command ends, even by a signal. */
final class RemoteSort {
    private static final Duration DELETE_TIMEOUT = Duration.ofSeconds(5);

    /** Chosen by the client, so that the job can be deleted even if the response to its creation is lost. */
    private final String id = "cli-" + UUID.randomUUID();

    private final SortieClient client;
    private final RemoteJob job;
    private final Progress progress;
    private volatile boolean mayExist;
    private volatile boolean stopping;

    RemoteSort(SortieClient client, Progress progress) {
        this.client = client;
        this.job = new RemoteJob(client, id);
        this.progress = progress;
    }

    void run(List<InputFile> sources, Map<String, List<String>> parameters, OutputNameCheck names, CommandOutput target)
            throws InterruptedException {
        Map<String, List<String>> compression = names.output().downloadParameters();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            stopping = true;
            delete();
        }));
        try {
            create(parameters);
            progress.begin("uploading", InputFile.totalLength(sources));
            job.upload(sources, progress::advance);
            names.check(job);
            download(job, compression, target, progress);
            if (List.of("drop").equals(parameters.get("invalid"))) {
                progress.reportDropped(
                        job.status().json().path("invalidRecords").asLong(0));
            }
        } catch (RuntimeException e) {
            // Once the shutdown hook has deleted the job, the transfers' errors are not worth a message.
            throw stopping ? CommandException.failed("") : describe(e, sources);
        } finally {
            delete();
        }
    }

    private void create(Map<String, List<String>> parameters) throws InterruptedException {
        mayExist = true;
        try {
            job.create(parameters);
        } catch (ServerException e) {
            mayExist = e.isInDoubt();
            throw e;
        }
    }

    /** Downloads a result: in parallel shards if it is whole, uncompressed and goes to a file, and else as one stream. */
    static void download(RemoteJob job, Map<String, List<String>> parameters, CommandOutput target, Progress progress)
            throws InterruptedException {
        LongConsumer onLength = length -> progress.beginWriting("downloading", length, target);
        onLength.accept(-1);
        if (!target.isSeekable()
                || !parameters.isEmpty()
                || !job.downloadShards(onLength, (bytes, offset) -> target.write(progress.count(bytes), offset))) {
            job.download(parameters, bytes -> target.write(progress.count(bytes)));
        }
    }

    /** Names the file that an error is in, as a local sort does. A data error without a part goes to the first file. */
    private static CommandException describe(RuntimeException error, List<InputFile> sources) {
        if (error instanceof ServerException e && ExitCode.of(e.problem()) == ExitCode.BAD_DATA) {
            int part = Objects.requireNonNullElse(e.problem().part(), 1);
            InputFile source = sources.get(part >= 1 && part <= sources.size() ? part - 1 : 0);
            return CommandException.in(source.name(), new ProblemException(e.problem()));
        }
        return error instanceof UncheckedIOException e
                ? CommandException.in(String.valueOf(e.getMessage()), Objects.requireNonNull(e.getCause()))
                : CommandException.of(error);
    }

    /** Makes only two short attempts, since the user may be waiting after Ctrl-C. */
    private synchronized void delete() {
        if (mayExist && !job.tryDelete(DELETE_TIMEOUT) && !job.tryDelete(DELETE_TIMEOUT) && client.wasReached()) {
            String detail = "The job " + id + " could not be deleted, and stays until it expires.";
            CommandException.of(client.failure(detail)).report();
        }
        mayExist = false;
    }
}
