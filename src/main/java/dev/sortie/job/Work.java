package dev.sortie.job;

import static java.util.Objects.requireNonNull;

import dev.sortie.decode.BulkInputStream;
import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import java.io.InputStream;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An {@link Attempt} as the process that makes it sees it. It keeps the manifest told of its progress, and learns from
 * that when the job is gone. Thread-safe.
 */
final class Work implements Replicas.Progress, AutoCloseable {
    private static final Duration REPORT_EVERY = Duration.ofMillis(200);

    private final Catalogue catalogue;
    private final Job job;
    private final int part;
    private final String process;
    private final Consumer<UUID> onClose;
    private final UUID id = UUID.randomUUID();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong records = new AtomicLong();
    private volatile long lastReport = System.nanoTime();

    Work(Catalogue catalogue, Job job, int part, String process, Consumer<UUID> onClose) {
        this.onClose = onClose;
        this.catalogue = catalogue;
        this.job = job;
        this.part = part;
        this.process = process;
    }

    Job job() {
        return job;
    }

    int part() {
        return part;
    }

    @Override
    public UUID attemptId() {
        return id;
    }

    Attempt attempt() {
        return new Attempt(id, process, bytes.get(), records.get());
    }

    /** The stream, with its bytes counted as progress. */
    InputStream watch(InputStream stream) {
        return BulkInputStream.watched(stream, count -> {
            bytes.addAndGet(count);
            report(0);
        });
    }

    @Override
    public void report(long moreRecords) {
        records.addAndGet(moreRecords);
        if (System.nanoTime() - lastReport > REPORT_EVERY.toNanos()) {
            lastReport = System.nanoTime();
            update(manifest -> manifest.withAttempt(part, attempt()));
            // A report that is slow must not make the next one due at once.
            lastReport = System.nanoTime();
        }
    }

    /** Changes the manifest, if this attempt still holds its place there, and else throws. */
    Manifest update(UnaryOperator<Manifest> change) {
        return requireNonNull(catalogue.update(job.name(), current -> {
            if (current == null || !current.job().uuid().equals(job.uuid())) {
                throw job.name().notFound();
            }
            if (!current.hasAttempt(part, id)) {
                throw Category.UNAVAILABLE.because("This replica was taken for lost. Send the input again.");
            }
            return change.apply(current);
        }));
    }

    /** Gives up its place, if it still has it, even if the change that goes with that cannot be stored. */
    void end(Function<Manifest, @Nullable Manifest> change) {
        try {
            leave(change);
        } catch (ProblemException e) {
            leave(manifest -> manifest);
        }
    }

    private void leave(Function<Manifest, @Nullable Manifest> change) {
        catalogue.update(
                job.name(),
                current -> current != null && current.hasAttempt(part, id)
                        ? change.apply(current.withAttempt(part, null))
                        : current);
    }

    @Override
    public void close() {
        onClose.accept(id);
    }
}
