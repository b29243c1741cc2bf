/**
 * Runs the jobs that have {@code input} or {@code output}, without their callers.
 *
 * <p>The catalog holds each job's {@link dev.sortie.job.catalog.TaskGraph}. On the leader, the {@link
 * dev.sortie.job.execution.JobScheduler} starts queued jobs, and has a {@link dev.sortie.job.execution.JobWorker} launched
 * for each on every replica. A worker begins a task in the catalog, runs it, and commits its result. Nothing else is
 * remembered anywhere: a new leader, or one after a full stop, launches the workers again, and they find what is left.
 *
 * <p>An attempt writes only runs and drafts, which no reader sees. They count once the catalog has accepted the attempt's
 * result, and it refuses the result of an attempt that it has given up. So a replica that was taken for lost can do no harm.
 */
@NullMarked
package dev.sortie.job.execution;

import org.jspecify.annotations.NullMarked;
