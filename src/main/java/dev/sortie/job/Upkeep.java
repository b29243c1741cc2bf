package dev.sortie.job;

import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import dev.sortie.watch.JobOutcome;
import dev.sortie.watch.LoggedJob;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The work on jobs that no request waits for: expiry, lost attempts, and starting the {@link Reducer}. */
final class Upkeep implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
    private static final Duration ROUND = Duration.ofSeconds(2);

    private static final int FAILURES_KEPT = 1000;

    private final Replicas replicas;
    private final Catalogue catalogue;
    private final Clock clock;

    /** This process's work, by attempt. */
    private final Map<UUID, Work> running = new ConcurrentHashMap<>();

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("sortie-upkeep").daemon().factory());
    private final Reducer reducer;

    Upkeep(Replicas replicas, Catalogue catalogue, Clock clock) {
        this.replicas = replicas;
        this.catalogue = catalogue;
        this.clock = clock;
        this.reducer = new Reducer(replicas, catalogue, job -> begin(job, Attempt.MERGING), this::withoutLostWork);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A round logs its own failure.
    void start() {
        timer.scheduleWithFixedDelay(this::round, 0, ROUND.toMillis(), TimeUnit.MILLISECONDS);
    }

    Work begin(Job job, int part) {
        Work work = new Work(catalogue, job, part, replicas.process(), running::remove);
        running.put(work.attemptId(), work);
        return work;
    }

    /** The work behind an attempt, if this process is doing it. Its progress is fresher than the manifest's. */
    @Nullable
    Work running(Attempt attempt) {
        return running.get(attempt.id());
    }

    private boolean isLost(Attempt attempt) {
        return attempt.process().equals(replicas.process())
                ? running(attempt) == null
                : !replicas.isAlive(attempt.process());
    }

    private void round() {
        try {
            for (Manifest manifest : catalogue.all()) {
                try (LoggedJob _ = LoggedJob.enter(manifest.job().name().id())) {
                    tend(manifest);
                }
            }
            dropOldFailures();
        } catch (RuntimeException | OutOfMemoryError e) {
            // The timer would run no further round after one that throws.
            LOG.warn("The upkeep of jobs failed, and will be tried again", e);
        }
    }

    /** A failed job takes no disk, so the quota does not limit their number. */
    private void dropOldFailures() {
        catalogue.all().stream()
                .filter(manifest -> manifest.state() == JobState.FAILED)
                .map(Manifest::job)
                .sorted(Comparator.comparing(Job::createdAt).reversed())
                .collect(Collectors.groupingBy(job -> job.name().owner()))
                .values()
                .stream()
                .flatMap(jobs -> jobs.stream().skip(FAILURES_KEPT))
                .forEach(job -> deleteIf(job.name(), current -> current.job().equals(job)));
    }

    private void tend(Manifest manifest) {
        try {
            if (hasExpired(manifest)) {
                deleteIf(manifest.job().name(), this::hasExpired);
            } else if (manifest.attempts().values().stream().anyMatch(this::isLost)) {
                dropLostWork(manifest.job().name());
            } else {
                finishIfSorting(manifest);
            }
        } catch (RuntimeException e) {
            if (e instanceof ProblemException problem && problem.category().isTemporary()) {
                return;
            }
            LOG.warn("The upkeep of a job failed, and will be tried again", e);
        }
    }

    /** Once this is stored, the lost work can no longer be committed, and its runs are orphans. */
    private void dropLostWork(JobName name) {
        AtomicBoolean failedBefore = new AtomicBoolean();
        Manifest now = catalogue.update(name, current -> {
            failedBefore.set(current != null && current.state() == JobState.FAILED);
            return current == null ? null : withoutLostWork(current);
        });
        if (now != null && now.state() == JobState.FAILED && !failedBefore.get()) {
            JobOutcome.FAILED.report(name.id(), "its replica was lost");
        }
    }

    boolean hasExpired(Manifest manifest) {
        return !clock.instant().isBefore(manifest.job().expiresAt());
    }

    /** Drops the attempts that nobody is making any more. A job that was nothing but such an attempt has failed. */
    Manifest withoutLostWork(Manifest stored) {
        Manifest manifest = stored;
        for (Map.Entry<Integer, Attempt> attempt : stored.attempts().entrySet()) {
            if (isLost(attempt.getValue())) {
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
        List<Manifest> removed = new ArrayList<>();
        catalogue.update(name, current -> {
            if (current == null || !condition.test(current)) {
                return current;
            }
            removed.add(current);
            return null;
        });
        if (!removed.isEmpty()) {
            Manifest gone = removed.getLast();
            (hasExpired(gone) ? JobOutcome.EXPIRED : JobOutcome.DELETED)
                    .report(name.id(), gone.contents().runs().size() + " runs");
            replicas.delete(gone.contents().runs());
        }
    }

    void finishIfSorting(Manifest manifest) {
        reducer.startIfSorting(manifest);
    }

    @Override
    public void close() {
        timer.shutdown();
        reducer.close();
    }
}
