package dev.sortie.job;

import static java.util.Objects.requireNonNull;

import dev.sortie.problem.Category;
import dev.sortie.store.Run;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The work on jobs that no request waits for: expiry, and the merges that end the state {@code sorting}. */
final class Upkeep implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
    private static final Duration ROUND = Duration.ofSeconds(2);

    private final Replicas replicas;
    private final Catalogue catalogue;
    private final Clock clock;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("sortie-upkeep").daemon().factory());
    private final ExecutorService merges = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("sortie-merge").daemon().factory());

    Upkeep(Replicas replicas, Catalogue catalogue, Clock clock) {
        this.replicas = replicas;
        this.catalogue = catalogue;
        this.clock = clock;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A round logs its own failure.
    void start() {
        timer.scheduleWithFixedDelay(this::round, 0, ROUND.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void round() {
        try {
            catalogue.all().forEach(this::tend);
        } catch (RuntimeException | OutOfMemoryError e) {
            // The timer would run no further round after one that throws.
            LOG.warn("The upkeep of jobs failed, and will be tried again", e);
        }
    }

    private void tend(Manifest manifest) {
        try {
            if (hasExpired(manifest)) {
                deleteIf(manifest.job().name(), this::hasExpired);
            } else {
                finishIfSorting(withoutLostWork(manifest));
            }
        } catch (RuntimeException e) {
            LOG.warn(
                    "The upkeep of job {} failed, and will be tried again",
                    manifest.job().uuid(),
                    e);
        }
    }

    boolean hasExpired(Manifest manifest) {
        return !clock.instant().isBefore(manifest.job().expiresAt());
    }

    /** Drops the attempts of processes that have died. A job that was nothing but such an attempt has failed. */
    Manifest withoutLostWork(Manifest stored) {
        Manifest manifest = stored;
        for (Map.Entry<Integer, Attempt> attempt : stored.attempts().entrySet()) {
            if (!replicas.isAlive(attempt.getValue().process())) {
                manifest = stored.durable() != null
                        ? manifest.withAttempt(attempt.getKey(), null)
                        : manifest.failed(Category.UNAVAILABLE
                                .because("The replica that was receiving the input was lost. Send it again.")
                                .problem());
            }
        }
        return manifest;
    }

    /** The manifest goes first, so that a crash leaves orphans rather than a job without its runs. */
    void deleteIf(JobName name, Predicate<Manifest> condition) {
        List<HeldRun> runs = new ArrayList<>();
        catalogue.update(name, current -> {
            if (current == null || !condition.test(current)) {
                return current;
            }
            runs.addAll(current.contents().runs());
            return null;
        });
        replicas.delete(runs);
    }

    void finishIfSorting(Manifest manifest) {
        if (manifest.state() == JobState.SORTING && manifest.attempts().isEmpty()) {
            merges.execute(() -> finish(manifest.job()));
        }
    }

    private void finish(Job job) {
        Work work = new Work(catalogue, job, Attempt.MERGING, replicas.process());
        try {
            Manifest manifest = catalogue.update(job.name(), current -> {
                boolean free = current != null
                        && current.job().equals(job)
                        && current.state() == JobState.SORTING
                        && withoutLostWork(current).attempts().isEmpty();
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
                LOG.warn("Could not bring the runs of job {} down to the fan-in", job.uuid(), e);
            }
            work.end(manifest -> manifest.withState(JobState.SUCCEEDED));
        }
    }

    private void reduce(Work work, List<HeldRun> before) throws IOException {
        Contents reduced = replicas.reduce(before, work.job(), work);
        try {
            work.update(manifest -> manifest.withContents(
                            manifest.contents().plus(reduced).withRuns(reduced.runs()))
                    .withState(JobState.SUCCEEDED)
                    .withAttempt(Attempt.MERGING, null));
        } finally {
            Manifest now = catalogue.find(work.job().name());
            Set<Run> named = new HashSet<>(
                    now == null ? List.of() : HeldRun.runsOf(now.contents().runs()));
            replicas.delete(Stream.concat(before.stream(), reduced.runs().stream())
                    .filter(held -> !named.contains(held.run()))
                    .toList());
        }
    }

    @Override
    public void close() {
        timer.shutdown();
        merges.shutdown();
    }
}
