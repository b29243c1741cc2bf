package dev.sortie.job;

import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.run.Run;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.task.RunChange;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Span;
import dev.sortie.runtime.thread.RequestContext;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a job out of the state {@code sorting}, by merging its runs until one final merge can read them all, and
 * by sorting them again if they await a {@link dev.sortie.engine.SecondSort}. After a
 * failure the job keeps its state, records the error, and is retried. Thread-safe.
 */
final class RunCompactor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunCompactor.class);

    private final JobContext context;
    private final Backoff<UUID> retries = new Backoff<>();
    private final Set<UUID> started = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("sortie-merge").daemon().factory());

    RunCompactor(JobContext context) {
        this.context = context;
    }

    /** Starts a compaction in the background, if the job waits for one. */
    void startIfNeeded(Manifest manifest) {
        UUID job = manifest.job().uuid();
        boolean waits = manifest.needsCompaction() && manifest.attempts().isEmpty();
        if (waits && retries.isDue(job) && started.add(job)) {
            threads.execute(() -> {
                try {
                    compact(manifest);
                } catch (ProblemException e) {
                    retries.failed(job);
                } finally {
                    started.remove(job);
                }
            });
        }
    }

    /** Compacts a job on this thread, unless another attempt is compacting it or already has. */
    void compact(Manifest manifest) {
        try (RequestContext _ = manifest.job().enterContext()) {
            attempt(manifest);
        }
    }

    private void attempt(Manifest manifest) {
        Job job = manifest.job();
        if (manifest.problem() != null) {
            // Trying again and again on a full disk would use up the room that the catalog keeps for deletes.
            context.replicas().checkRoom(1, job.request().copies());
        }
        try (RunningAttempt attempt = context.attempts().begin(job, Attempt.COMPACTION)) {
            if (context.catalog().commit(attempt.toBegin()).changed()) {
                List<StoredRun> replaced = Span.start("compaction").around(() -> finish(attempt));
                context.replicas().collectGarbage(replaced);
            }
        }
    }

    /** Returns the runs that the job had before. */
    private List<StoredRun> finish(RunningAttempt attempt) {
        Manifest manifest = attempt.manifest();
        List<StoredRun> runs = manifest.contents().runs();
        try {
            boolean mergesFirst = !manifest.awaitsSecondSort() || !context.canMerge(runs);
            RunChange merged = mergesFirst ? merge(runs, limitOf(manifest), attempt) : RunChange.NONE;
            boolean sortsAgain = manifest.awaitsSecondSort() && merged.merged().isEmpty();
            RunChange change = sortsAgain ? secondSort(manifest, attempt) : merged;
            context.catalog()
                    .commit(new Command.Compact(
                            attempt.attempt().id(), change.merged(), change.added(), context.now(), sortsAgain));
        } catch (ProblemException e) {
            throw abandon(attempt, e);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            String detail = "The job's runs could not be merged. The service's log has the cause.";
            throw abandon(attempt, ErrorCode.INTERNAL_ERROR.because(detail).causedBy(e));
        }
        return runs;
    }

    private RunChange secondSort(Manifest manifest, RunningAttempt attempt) throws IOException {
        try (JobResult result = context.open(manifest)) {
            SortedData added = context.replicas()
                    .local()
                    .secondSort(
                            result.whole().records(), manifest.job(), result.layout(), attempt.claim(), attempt::check);
            return new RunChange(result.runs().runs().stream().map(Run::id).toList(), added);
        }
    }

    private MergeLimit limitOf(Manifest manifest) {
        Execution execution = manifest.execution();
        return execution == null || execution.plan() == null
                ? context.engine().settings().mergeLimit()
                : execution.plan().mergeLimit();
    }

    /** On a full disk, leaves the runs unmerged if they can still be read, which only takes more memory. */
    private RunChange merge(List<StoredRun> runs, MergeLimit limit, RunningAttempt attempt) throws IOException {
        try {
            return context.replicas().compact(runs, limit, attempt);
        } catch (ProblemException e) {
            if (e.kind() == ErrorKind.DISK_FULL && context.canMerge(runs)) {
                LOG.warn("There is no disk space to compact the runs of a job, so they stay unmerged");
                return RunChange.NONE;
            }
            throw e;
        }
    }

    private ProblemException abandon(RunningAttempt attempt, ProblemException cause) {
        context.abandon(attempt, cause.problem());
        attempt.manifest();
        LOG.warn("Could not compact the runs of a job, and will try again", cause);
        return cause;
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
