package dev.sortie.cli;

import dev.sortie.runtime.error.ErrorKind;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;

/** Sorts files on a service, as the parts of a job that lasts no longer than the command. */
final class RemoteSort {
    private static final Duration DELETION_TIME = Duration.ofSeconds(5);

    private final SortieClient server;
    private final Progress progress;

    /** Chosen here, so that the job can be deleted even if the answer to its making is lost. */
    private final String id = "cli-" + UUID.randomUUID();

    private final String job = SortieClient.jobPath(id);
    private volatile boolean mayExist;
    private volatile boolean stopping;

    RemoteSort(SortieClient server, Progress progress) {
        this.server = server;
        this.progress = progress;
    }

    void run(List<InputFile> sources, Map<String, List<String>> parameters, NameCheck names, OutputFile target)
            throws InterruptedException {
        ResultDownload download = new ResultDownload(server, job, names.output(), target, progress);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            stopping = true;
            delete();
        }));
        try {
            create(parameters, sources.size());
            upload(sources);
            names.check(server, job);
            download.run();
        } catch (ServerException | CommandException e) {
            if (stopping) {
                throw new CommandException(ExitCode.FAILED, "");
            }
            throw e instanceof ServerException refusal ? refusal.failure(sources) : e;
        } finally {
            delete();
        }
    }

    private void create(Map<String, List<String>> parameters, int parts) throws InterruptedException {
        Map<String, List<String>> all = new TreeMap<>(parameters);
        all.put("parts", List.of(String.valueOf(parts)));
        mayExist = true;
        try {
            server.persist(() -> server.call(
                    server.request("PUT", job + SortieClient.query(all)).timeout(SortieClient.SHORT_CALL)));
        } catch (ServerException refusal) {
            // A conflict is with an earlier try, whose answer was lost.
            if (refusal.kind != ErrorKind.CONFLICT) {
                mayExist = refusal.isInDoubt();
                throw refusal;
            }
        }
    }

    /** The service reads no other part before the opening of the first. */
    private void upload(List<InputFile> sources) throws InterruptedException {
        progress.begin("uploading", InputFile.totalLength(sources));
        CountDownLatch opened = new CountDownLatch(1);
        List<Callable<?>> uploads = new ArrayList<>();
        for (InputFile source : sources) {
            boolean first = uploads.isEmpty();
            PartUpload upload = new PartUpload(server, job, uploads.size() + 1, source, progress);
            uploads.add(() -> {
                if (!first) {
                    opened.await();
                }
                upload.run(opened::countDown);
                opened.countDown();
                return null;
            });
        }
        Transfers.run(uploads);
    }

    /** Tries only twice and briefly, as someone may be waiting after Ctrl-C. */
    private synchronized void delete() {
        if (mayExist && !tryToDelete() && !tryToDelete() && server.wasReached()) {
            server.failure("The job " + id + " could not be deleted, and stays until it expires.")
                    .report();
        }
        mayExist = false;
    }

    private boolean tryToDelete() {
        try {
            server.call(server.request("DELETE", job).timeout(DELETION_TIME));
            return true;
        } catch (ServerException refusal) {
            return refusal.kind == ErrorKind.NOT_FOUND;
        } catch (IOException | InterruptedException e) {
            return false;
        }
    }
}
