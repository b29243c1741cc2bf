package dev.sortie.job.execution;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.Engine;
import dev.sortie.job.JobContext;
import dev.sortie.job.task.LocalTasks;
import dev.sortie.runtime.metrics.Metrics;
import java.util.function.IntSupplier;

/** What the tasks on one replica share. {@code replicas} counts those that can take tasks now. */
public record TaskContext(JobContext jobs, LocalTasks local, ExecutionSettings settings, IntSupplier replicas) {
    /** The limit on a job's input. That of the engine is for an upload, and is by default the disk quota. */
    long maxInputSize() {
        return requireNonNullElse(settings.maxInputSize(), Long.MAX_VALUE);
    }

    Engine engine() {
        return jobs.engine().withMaxInputSize(maxInputSize());
    }

    Metrics metrics() {
        return jobs.engine().metrics();
    }

    /** This replica's id. */
    String replica() {
        return jobs.engine().storage().id();
    }
}
