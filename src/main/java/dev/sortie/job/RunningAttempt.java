package dev.sortie.job;

import dev.sortie.io.BulkInputStream;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Claim;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.Progress;
import java.io.InputStream;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** An {@link Attempt} as the process that makes it sees it. Thread-safe. */
public final class RunningAttempt implements AutoCloseable {
    private final Catalog catalog;
    private final Job job;
    private final int part;
    private final Attempt attempt;
    private final Runnable onClose;
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong records = new AtomicLong();
    private final AtomicLong written = new AtomicLong();

    RunningAttempt(Catalog catalog, Job job, int part, Attempt attempt, Runnable onClose) {
        this.catalog = catalog;
        this.job = job;
        this.part = part;
        this.attempt = attempt;
        this.onClose = onClose;
    }

    public Job job() {
        return job;
    }

    public int part() {
        return part;
    }

    public Attempt attempt() {
        return attempt;
    }

    Command.Begin toBegin() {
        return new Command.Begin(job.name(), job.uuid(), part, attempt);
    }

    /** Valid once the attempt's beginning has been committed. */
    public Claim claim() {
        return catalog.claimOf(attempt);
    }

    Progress progress() {
        return new Progress(bytes.get(), records.get(), written.get());
    }

    /** The stream, with its bytes counted as progress. */
    InputStream watch(InputStream stream) {
        return BulkInputStream.watched(stream, this::countRead);
    }

    public void countRead(int more) {
        bytes.addAndGet(more);
        check();
    }

    public void countWritten(int more) {
        written.addAndGet(more);
    }

    /** Whether the catalog still waits for this attempt, as far as this replica knows. */
    public boolean isListed() {
        return catalog.local().read(jobs -> jobs.attempt(attempt.id()) != null);
    }

    public void countRecords(long more) {
        records.addAndGet(more);
        check();
    }

    /** Throws if the job is gone, or the catalog has given this attempt up. */
    public void check() {
        if (!isListed()) {
            manifest();
            throw Catalog.attemptEnded();
        }
    }

    /** The job as this replica knows it now. */
    public Manifest manifest() {
        return catalog.local().manifestOf(job);
    }

    /** The processes that are receiving other parts of the same job. */
    public Set<String> processesAtOtherParts() {
        return manifest().attempts().values().stream()
                .filter(other -> !other.equals(attempt))
                .map(Attempt::process)
                .collect(Collectors.toSet());
    }

    @Override
    public void close() {
        onClose.run();
    }
}
