package dev.sortie.job;

import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.JobTable;
import dev.sortie.job.catalog.JobTable.OpenAttempt;
import dev.sortie.job.catalog.Outcome;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.Manifest;
import dev.sortie.runtime.metrics.JobOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Background work on jobs. The leader removes expired jobs, abandons the attempts of lost replicas, and restarts
 * compactions. Every replica abandons its own attempts that have stopped running. Thread-safe.
 */
record JobMaintenance(JobContext context, RunCompactor compactor) {
    static final Duration ROUND = Duration.ofSeconds(1);
    private static final int EXPIRY_BATCH = 256;

    void round() {
        CatalogState state = context.catalog().local();
        boolean leads = context.catalog().isLeader();
        abandonLost(state.read(JobTable::attempts).stream()
                .filter(open -> leads || context.attempts().isOwn(open.attempt())));
        if (leads && state.isOpen()) {
            expireAll();
            state.read(JobTable::sorting).forEach(compactor::startIfNeeded);
        }
    }

    /** Deletes all jobs whose time is up. */
    void expireAll() {
        Instant now = context.clock().earliest();
        CatalogState state = context.catalog().local();
        List<Job> due;
        do {
            due = state.read(jobs -> jobs.expiredAt(now).limit(EXPIRY_BATCH).toList());
            expire(due);
        } while (due.size() == EXPIRY_BATCH);
    }

    /** Expires one job or abandons its lost attempts without waiting for a round. Returns whether it did either. */
    boolean maintain(Manifest manifest) {
        Job job = manifest.job();
        if (context.hasExpired(job)) {
            expire(List.of(job));
            return true;
        }
        return abandonLost(manifest.attempts().entrySet().stream()
                .map(entry -> new OpenAttempt(entry.getValue(), job, entry.getKey())));
    }

    private void expire(List<Job> jobs) {
        // Each is due by its own expiry, so a command applies exactly if that has not been put off.
        List<Command.Expire> deletes = jobs.stream()
                .map(job -> new Command.Expire(job.uuid(), job.expiresAt()))
                .toList();
        Iterator<Outcome> outcomes = context.catalog().commitAll(deletes).iterator();
        for (Job job : jobs) {
            if (outcomes.next().changed()) {
                long ttl = job.request().ttl().toSeconds();
                context.report(JobOutcome.EXPIRED, job, "its ttl was " + ttl + "s");
            }
        }
    }

    /** Once {@code Abandon} is committed, the lost attempt can no longer commit, and its runs become orphans. */
    private boolean abandonLost(Stream<OpenAttempt> attempts) {
        List<OpenAttempt> lost =
                attempts.filter(open -> context.isLost(open.attempt())).toList();
        for (OpenAttempt open : lost) {
            Outcome outcome = context.catalog().commit(Command.Abandon.lost(open.attempt()));
            boolean failsJob =
                    outcome.changed() && open.part() > 0 && open.job().request().parts() == 0;
            if (failsJob && !context.attempts().isOwn(open.attempt())) {
                context.report(JobOutcome.FAILED, open.job(), "its replica was lost");
            }
        }
        return !lost.isEmpty();
    }
}
