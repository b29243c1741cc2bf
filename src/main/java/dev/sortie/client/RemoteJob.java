package dev.sortie.client;

import dev.sortie.job.model.JobName;
import dev.sortie.runtime.error.ErrorKind;
import java.io.IOException;
import java.net.http.HttpHeaders;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;

/** One job on a server: creates it, uploads its parts, waits for it, downloads its result and deletes it. */
public final class RemoteJob {
    private static final int MAX_PARALLEL = 4;

    /** A smaller shard would not repay the two requests that it costs. */
    private static final long MIN_SHARD_BYTES = 4 << 20;

    /** A service that is stopping answers at once, however long it is asked to wait. */
    private static final Duration MIN_POLL_INTERVAL = Duration.ofMillis(250);

    private final SortieClient client;
    private final String path;
    private final Map<String, List<String>> owner;

    /** One of the caller's own jobs. */
    public RemoteJob(SortieClient client, String id) {
        this(client, id, Map.of());
    }

    /** {@code owner} is empty, or has the parameter of that name for a job that another caller has shared. */
    public RemoteJob(SortieClient client, String id, Map<String, List<String>> owner) {
        this.client = client;
        this.path = "/v1/jobs/" + new JobName("", id).id();
        this.owner = owner;
    }

    private String target(String subpath, Map<String, List<String>> parameters) {
        Map<String, List<String>> query = new TreeMap<>(parameters);
        query.putAll(owner);
        return path + subpath + SortieClient.query(query);
    }

    /** Creates the job. The id must be unique: a conflict is taken for an earlier attempt whose response was lost. */
    public void create(Map<String, List<String>> parameters) throws InterruptedException {
        try {
            client.retry(() -> client.call("PUT", target("", parameters), SortieClient.SHORT_CALL));
        } catch (ServerException e) {
            if (e.problem().kind() != ErrorKind.CONFLICT) {
                throw e;
            }
        }
    }

    /** Creates a job with {@code input}. If an equal one has this id and has not failed, returns that instead. */
    public JobSnapshot submit(Map<String, List<String>> parameters) throws InterruptedException {
        return new JobSnapshot(client.put(target("", parameters), "state"));
    }

    public JobSnapshot status() throws InterruptedException {
        return new JobSnapshot(client.get(target("", Map.of()), "state"));
    }

    /** Returns the job when it has ended, or after {@code wait}, which must be well under 30 s. Outlasts a restart. */
    public JobSnapshot await(Duration wait) throws InterruptedException {
        long start = System.nanoTime();
        JobSnapshot job = new JobSnapshot(client.getPatiently(
                target("", Map.of("wait", List.of(wait.toSeconds() + "s"))), "state"));
        if (!job.hasEnded()) {
            Thread.sleep(MIN_POLL_INTERVAL.minusNanos(System.nanoTime() - start));
        }
        return job;
    }

    /**
     * Uploads the parts in parallel. Part 1 starts first, because the server needs its sample to read the other parts.
     *
     * @param progress gets each count of bytes read, and a negative count when a part starts over
     * @throws UncheckedIOException if a source cannot be read, with the source's name as its message
     */
    public void upload(List<? extends PartSource> sources, LongConsumer progress) throws InterruptedException {
        CountDownLatch firstStarted = new CountDownLatch(1);
        List<Callable<?>> uploads = new ArrayList<>();
        for (PartSource source : sources) {
            int number = uploads.size() + 1;
            uploads.add(() -> {
                if (number > 1) {
                    firstStarted.await();
                }
                new PartUpload(client, path, number, source, progress).run(firstStarted::countDown);
                firstStarted.countDown();
                return null;
            });
        }
        runInParallel(uploads);
    }

    /** Downloads the result as one stream. {@code sink} gets the bytes in order. */
    public void download(Map<String, List<String>> parameters, Consumer<ByteBuffer> sink) throws InterruptedException {
        String target = target("/result", parameters);
        new ResumedStream(client, target, "", -1, (bytes, _) -> sink.accept(bytes)).run();
    }

    /**
     * Downloads the uncompressed result as parallel shards. Returns false, with nothing written, if the result is small
     * or the shards' lengths are unknown; the caller then uses {@link #download}.
     *
     * @param onLength gets the length of the whole result, or -1, before any bytes arrive
     * @param sink gets bytes with their offset in the result, from several threads
     */
    public boolean downloadShards(LongConsumer onLength, ObjLongConsumer<ByteBuffer> sink) throws InterruptedException {
        HttpHeaders whole;
        try {
            whole = head(target("/result", Map.of()));
        } catch (ServerException _) {
            // A response to HEAD has no body. The GET of the single stream will report the error in full.
            return false;
        }
        long total = ResumedStream.length(whole);
        String tag = ResumedStream.strongTag(whole);
        onLength.accept(total);
        long count = Math.min(MAX_PARALLEL, total / MIN_SHARD_BYTES);
        if (count < 2 || tag.isEmpty()) {
            return false;
        }
        List<Callable<?>> shards = new ArrayList<>();
        long end = 0;
        for (int number = 1; number <= count; number++) {
            String shard = target(
                    "/result",
                    Map.of("shard", List.of(String.valueOf(number)), "shards", List.of(String.valueOf(count))));
            long start = end;
            long length = ResumedStream.length(head(shard));
            if (length < 0) {
                return false;
            }
            end += length;
            shards.add(
                    new ResumedStream(client, shard, tag, length, (bytes, at) -> sink.accept(bytes, start + at))::run);
        }
        if (end == total) {
            runInParallel(shards);
        }
        return end == total;
    }

    /** Starts the transfers in list order. Throws the failure of the earliest in the list, and cancels the rest. */
    private static void runInParallel(List<Callable<?>> transfers) throws InterruptedException {
        ExecutorService threads = Executors.newFixedThreadPool(
                MAX_PARALLEL, Thread.ofPlatform().daemon().factory());
        try {
            for (Future<?> transfer : transfers.stream().map(threads::submit).toList()) {
                transfer.get();
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        } finally {
            threads.shutdownNow();
        }
    }

    private HttpHeaders head(String target) throws InterruptedException {
        return client.retry(() -> client.call(client.request("HEAD", target), client.stallTimer()));
    }

    public void delete() throws InterruptedException {
        client.retry(() -> client.call("DELETE", target("", Map.of()), SortieClient.SHORT_CALL));
    }

    /** Makes one attempt to delete the job, and returns whether the job is known to be gone. */
    public boolean tryDelete(Duration timeout) {
        try {
            client.call("DELETE", target("", Map.of()), timeout);
            return true;
        } catch (ServerException e) {
            return e.problem().kind() == ErrorKind.NOT_FOUND;
        } catch (IOException | InterruptedException _) {
            return false;
        }
    }
}
