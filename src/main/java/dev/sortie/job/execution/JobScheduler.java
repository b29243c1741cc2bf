package dev.sortie.job.execution;

import static java.util.Objects.requireNonNull;

import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.JobTable;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.runtime.thread.RequestContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** On the leader: starts queued jobs, keeps their workers running, and has lost runs sorted again. */
public final class JobScheduler {
    private static final Logger LOG = LoggerFactory.getLogger(JobScheduler.class);

    /** The longest pause between two rounds. A job that is submitted or ends cuts it short. */
    private static final Duration ROUND = Duration.ofMillis(250);

    private final Catalog catalog;
    private final Workers workers;
    private final JobQueue queue;
    private final Map<UUID, Launch> launches = new HashMap<>();
    private long seenChanges = -1;

    private record Launch(Set<String> processes, CompletableFuture<?> ended) {}

    public JobScheduler(Catalog catalog, Workers workers, ExecutionSettings settings) {
        this.catalog = catalog;
        this.workers = workers;
        this.queue = new JobQueue(settings.maxRunningJobs());
    }

    /** Waits for a change, and acts on it. To be called in a loop, by one thread. */
    public void round() {
        CatalogState state = catalog.local();
        state.await(jobs -> jobs.executionChanges() != seenChanges, ROUND);
        seenChanges = state.read(JobTable::executionChanges);
        List<Manifest> jobs = catalog.isLeader() ? state.read(JobTable::executing) : List.of();
        Set<UUID> running = new HashSet<>();
        List<Job> queued = new ArrayList<>();
        List<Job> advancing = new ArrayList<>();
        for (Manifest manifest : jobs) {
            if (manifest.state() == JobState.QUEUED) {
                queued.add(manifest.job());
                continue;
            }
            running.add(manifest.job().uuid());
            if (!isStalled(manifest)) {
                advancing.add(manifest.job());
            }
            dropLostRuns(manifest);
        }
        for (Job job : queue.take(queued, advancing)) {
            catalog.commit(new Command.StartJob(job.uuid()));
            running.add(job.uuid());
        }
        launch(running);
    }

    /** A job that waits for a store, or for the replica that holds its upload, must not keep the queue waiting too. */
    private boolean isStalled(Manifest manifest) {
        Execution execution = requireNonNull(manifest.execution());
        if (execution.stage() != Execution.Stage.RUNNING) {
            return execution.interruptions() > 0;
        }
        return execution.files().isEmpty()
                && !workers.lostRuns(manifest.contents().runs()).ids().isEmpty();
    }

    private void dropLostRuns(Manifest manifest) {
        Execution execution = requireNonNull(manifest.execution());
        if (execution.stage() != Execution.Stage.RUNNING
                || execution.isWritten()
                || execution.sorts().isEmpty()) {
            return;
        }
        Workers.LostRuns lost = workers.lostRuns(manifest.contents().runs());
        Command drop = new Command.DropRuns(manifest.job().uuid(), lost.ids(), lost.damaged());
        if (!lost.ids().isEmpty() && catalog.commit(drop).changed()) {
            try (RequestContext _ = manifest.job().enterContext()) {
                LOG.warn(
                        "{} runs are lost or damaged, and their input is sorted again",
                        lost.ids().size());
            }
        }
    }

    /** Workers are launched anew whenever a replica comes or goes, so that each gets its share of the tasks. */
    private void launch(Set<UUID> running) {
        Set<String> processes = running.isEmpty() ? Set.of() : workers.available();
        launches.entrySet().removeIf(entry -> {
            Launch launch = entry.getValue();
            boolean current = running.contains(entry.getKey()) && launch.processes.equals(processes);
            return (!current && launch.ended.cancel(false)) || launch.ended.isDone();
        });
        running.forEach(job -> launches.computeIfAbsent(job, _ -> new Launch(processes, workers.launch(job))));
    }
}
