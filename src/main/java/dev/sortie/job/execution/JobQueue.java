package dev.sortie.job.execution;

import static java.util.Objects.requireNonNull;

import dev.sortie.job.model.Job;
import dev.sortie.runtime.caller.CallerCounts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Chooses which queued jobs start. A free place goes to the caller with the fewest running jobs, among those to the one whose last
 * turn is longest ago, and there to the oldest job. As jobs are not preempted, a caller with none running may also start one beyond
 * the limit, until twice as many run. Not thread-safe.
 */
final class JobQueue {
    private final int maxRunning;

    /** The number of each caller's last start, for the callers who have jobs. A new leader begins anew. */
    private final Map<String, Long> lastStart = new HashMap<>();

    private long starts;

    JobQueue(int maxRunning) {
        this.maxRunning = maxRunning;
    }

    /** The jobs to start now. {@code queued} is oldest first. */
    List<Job> take(List<Job> queued, List<Job> running) {
        Map<String, Deque<Job>> waiting = queued.stream()
                .collect(Collectors.groupingBy(
                        JobQueue::owner, LinkedHashMap::new, Collectors.toCollection(ArrayDeque::new)));
        CallerCounts runningByCaller = new CallerCounts();
        running.forEach(job -> runningByCaller.add(owner(job), 1));
        lastStart.keySet().removeIf(owner -> !waiting.containsKey(owner) && runningByCaller.get(owner) == 0);
        Comparator<String> order = Comparator.comparingLong(runningByCaller::get)
                .thenComparing(owner -> lastStart.getOrDefault(owner, 0L));
        List<Job> taken = new ArrayList<>();
        while (!waiting.isEmpty()) {
            String next = Collections.min(waiting.keySet(), order);
            if (running.size() + taken.size() >= (runningByCaller.get(next) == 0 ? 2L * maxRunning : maxRunning)) {
                break;
            }
            Deque<Job> jobs = requireNonNull(waiting.get(next));
            taken.add(jobs.removeFirst());
            waiting.values().removeIf(Deque::isEmpty);
            runningByCaller.add(next, 1);
            lastStart.put(next, ++starts);
        }
        return taken;
    }

    private static String owner(Job job) {
        return job.name().owner();
    }
}
