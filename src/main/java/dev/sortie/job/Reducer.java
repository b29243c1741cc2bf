package dev.sortie.job;

import static java.util.Objects.requireNonNull;

import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import dev.sortie.store.Run;
import dev.sortie.watch.LoggedJob;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends the state {@code sorting}: merges a job's runs, in the background, until one merge can take them all. */
final class Reducer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Reducer.class);

    private final Replicas replicas;
    private final Catalogue catalogue;
    private final Function<Job, Work> begin;
    private final UnaryOperator<Manifest> withoutLostWork;
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("sortie-merge").daemon().factory());

    Reducer(
            Replicas replicas,
            Catalogue catalogue,
            Function<Job, Work> begin,
            UnaryOperator<Manifest> withoutLostWork) {
        this.replicas = replicas;
        this.catalogue = catalogue;
        this.begin = begin;
        this.withoutLostWork = withoutLostWork;
    }

    void startIfSorting(Manifest manifest) {
        if (manifest.state() == JobState.SORTING && manifest.attempts().isEmpty()) {
            threads.execute(() -> {
                try (LoggedJob _ = LoggedJob.enter(manifest.job().name().id());
                        Work work = begin.apply(manifest.job())) {
                    finish(work);
                }
            });
        }
    }

    private void finish(Work work) {
        Job job = work.job();
        try {
            Manifest manifest = catalogue.update(job.name(), current -> {
                boolean free = current != null
                        && current.job().equals(job)
                        && current.state() == JobState.SORTING
                        && withoutLostWork.apply(current).attempts().isEmpty();
                return free ? requireNonNull(current).withAttempt(Attempt.MERGING, work.attempt()) : current;
            });
            if (manifest != null
                    && manifest.hasAttempt(Attempt.MERGING, work.attempt().id())) {
                reduce(work, manifest.contents().runs());
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // The runs are whole as they are. Their merge merely takes more memory than it was meant to.
            Manifest now = catalogue.find(job.name());
            if (now != null && now.job().equals(job)) {
                LOG.warn("Could not bring the runs of a job down to the fan-in", e);
            }
            work.end(manifest -> manifest.withState(JobState.SUCCEEDED));
        }
    }

    private void reduce(Work work, List<HeldRun> before) throws IOException {
        Contents reduced = replicas.reduce(before, work.job(), work);
        boolean inDoubt = false;
        try {
            work.update(manifest -> manifest.withContents(
                            manifest.contents().plus(reduced).withRuns(reduced.runs()))
                    .withState(JobState.SUCCEEDED)
                    .withAttempt(Attempt.MERGING, null));
        } catch (ProblemException e) {
            // Where a lost replica hides whether the commit will count, either set of runs may be the job's. A sweep
            // decides.
            inDoubt = e.category() == Category.UNAVAILABLE;
            throw e;
        } finally {
            if (!inDoubt) {
                deleteUnnamed(work.job(), Stream.concat(before.stream(), reduced.runs().stream()));
            }
        }
    }

    private void deleteUnnamed(Job job, Stream<HeldRun> runs) {
        Manifest now = catalogue.find(job.name());
        Set<Run> named = new HashSet<>(
                now == null ? List.of() : HeldRun.runsOf(now.contents().runs()));
        replicas.delete(runs.filter(held -> !named.contains(held.run())).toList());
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
