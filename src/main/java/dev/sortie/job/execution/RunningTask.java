package dev.sortie.job.execution;

import static java.util.Objects.requireNonNull;

import dev.sortie.io.store.Destination;
import dev.sortie.io.store.FileSource;
import dev.sortie.job.RunningAttempt;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.Outcome;
import dev.sortie.job.catalog.TaskResult;
import dev.sortie.job.input.StoredInput;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.InputFile;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.OutputSpec;
import dev.sortie.job.model.TaskId;
import dev.sortie.job.output.OutputWriter;
import dev.sortie.job.output.TransferBuffer;
import dev.sortie.job.store.InputListing;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An attempt at a task, with what it reads and writes. Closing it discards its drafts, unless they may be committed. */
final class RunningTask implements AutoCloseable {
    private final TaskContext context;
    private final RunningAttempt attempt;
    private final TaskId id;
    private final Manifest manifest;
    private @Nullable OutputWriter writer;

    /** The catalog must list the attempt already. */
    RunningTask(TaskContext context, RunningAttempt attempt, TaskId id) {
        this.context = context;
        this.attempt = attempt;
        this.id = id;
        this.manifest = attempt.manifest();
    }

    TaskContext context() {
        return context;
    }

    RunningAttempt attempt() {
        return attempt;
    }

    TaskId id() {
        return id;
    }

    /** The job as it was when the attempt began. */
    Manifest manifest() {
        return manifest;
    }

    Job job() {
        return manifest.job();
    }

    Execution execution() {
        return requireNonNull(manifest.execution());
    }

    Layout layout() {
        return requireNonNull(manifest.layout());
    }

    ReadOptions options() {
        return job().options();
    }

    /** Whether the job goes on, as far as this replica knows. */
    boolean isJobWanted() {
        return context.jobs().catalog().local().read(jobs -> {
            Manifest now = jobs.find(job().uuid());
            return now != null
                    && now.isExecuting()
                    && (id.kind() == TaskId.Kind.CLEANUP
                            || requireNonNull(now.execution()).stage() != Execution.Stage.ABORTING);
        });
    }

    boolean hasJobEnded() {
        Manifest now = context.jobs().catalog().local().<@Nullable Manifest>read(jobs -> jobs.find(job().uuid()));
        return now == null || !now.isExecuting();
    }

    boolean isWanted() {
        return attempt.isListed() && isJobWanted();
    }

    /** Throws once the task's result would be of no use. To be called often. */
    void check() {
        if (!isWanted()) {
            throw Catalog.attemptEnded();
        }
    }

    List<StoredInput> inputs() {
        ResultSource results = new ResultSource(context.jobs());
        Map<String, FileSource> sources = new HashMap<>(Map.of(InputFile.JOB, results));
        Function<String, FileSource> opener =
                store -> context.jobs().stores().forReading(job().name().owner(), store);
        return execution().files().stream()
                .map(input -> new StoredInput(
                        sources.computeIfAbsent(input.store(), opener),
                        input.file(),
                        input.name(),
                        input.number(),
                        input.mediaType(),
                        !input.isJob(),
                        options -> input.isJob() ? results.optionsFor(input.file(), options) : options))
                .toList();
    }

    /** Throws if a file has changed at any time since the job was submitted, even after its last byte was read. */
    void checkInputsUnchanged() {
        new InputListing(context.jobs().stores(), job().name().owner())
                .checkUnchanged(job().request().inputs(), execution().files());
    }

    OutputSpec output() {
        return requireNonNull(job().request().output());
    }

    Destination destination() {
        return context.jobs().destinationOf(job());
    }

    /** The size of the {@link TransferBuffer} that writing needs. */
    int bufferForWriting() {
        boolean remote = context.jobs()
                .stores()
                .forWriting(job().name().owner(), output().path().store())
                .isRemote();
        return remote ? TransferBuffer.sizeFor(context.engine().settings()) : 0;
    }

    OutputWriter writer() {
        if (writer == null) {
            writer = new OutputWriter(
                    destination(), output(), layout(), context.engine().settings(), bytes -> {
                        attempt.countWritten(bytes);
                        check();
                    });
        }
        return writer;
    }

    /** Proposes the result. If the outcome stays in doubt, the drafts must stay too, as the catalog may list them. */
    Outcome commit(TaskResult result) {
        Outcome outcome = null;
        try {
            outcome = context.jobs()
                    .catalog()
                    .commitAll(List.of(new Command.FinishTask(attempt.attempt().id(), result)))
                    .getFirst();
            return outcome;
        } finally {
            if (writer != null && (outcome == null || outcome.refusal() == null)) {
                writer.keep();
            }
        }
    }

    @Override
    public void close() {
        if (writer != null) {
            writer.close();
            writer = null;
        }
    }
}
