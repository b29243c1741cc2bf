package dev.sortie.job;

import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.Progress;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The attempts that this process is making. Thread-safe. */
public final class RunningAttempts {
    private final Catalog catalog;
    private final String process;
    private final Map<UUID, RunningAttempt> running = new ConcurrentHashMap<>();

    public RunningAttempts(Catalog catalog, String process) {
        this.catalog = catalog;
        this.process = process;
    }

    /** Call before committing the attempt to the catalog, or maintenance would take it for lost. */
    public RunningAttempt begin(Job job, int part) {
        Attempt attempt = new Attempt(UUID.randomUUID(), process);
        RunningAttempt begun = new RunningAttempt(catalog, job, part, attempt, () -> running.remove(attempt.id()));
        running.put(attempt.id(), begun);
        return begun;
    }

    boolean isOwn(Attempt attempt) {
        return attempt.process().equals(process);
    }

    boolean isRunning(Attempt attempt) {
        return running.containsKey(attempt.id());
    }

    public Map<UUID, Progress> progress() {
        return running.values().stream()
                .collect(Collectors.toMap(each -> each.attempt().id(), RunningAttempt::progress));
    }
}
