package dev.sortie.job.catalog;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.run.Run;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.SortTask;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.model.TaskId;
import dev.sortie.job.model.WriteTask;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Which of a job's tasks can begin, given those that are done:
 *
 * <pre>
 * plan -> sort (n) -> merge (where a replica has too many runs) -> partition -> write (m) -> commit
 * </pre>
 *
 * <p>A job without {@code output} goes from sort to commit, and one that was uploaded from plan to partition. When runs
 * are lost, their sort tasks count as not done again, and the write tasks that are left wait for them.
 */
public record TaskGraph(Manifest manifest, Execution execution) {
    public static TaskGraph of(Manifest manifest) {
        return new TaskGraph(manifest, requireNonNull(manifest.execution()));
    }

    /** The tasks that {@code replica} could begin now, in order. */
    public List<TaskId> readyFor(String replica) {
        return pending().stream()
                .filter(task -> !manifest.attempts().containsKey(task.part()))
                .filter(task -> task.kind() != TaskId.Kind.MERGE
                        || execution.sorts().get(task.index()).isDoneBy(replica))
                .toList();
    }

    /** The tasks that wait for no other, whether or not they have begun. */
    List<TaskId> pending() {
        return switch (execution.stage()) {
            case QUEUED, ENDED -> List.of();
            case RUNNING -> whileRunning();
            case COMMITTING -> manifest.attempts().isEmpty() ? only(TaskId.Kind.COMMIT) : List.of();
            // The other tasks stop first, or they might leave a draft behind the cleanup.
            case ABORTING -> manifest.attempts().isEmpty() ? only(TaskId.Kind.CLEANUP) : List.of();
        };
    }

    private List<TaskId> whileRunning() {
        if (execution.plan() == null) {
            return only(TaskId.Kind.PLAN);
        }
        if (execution.isWritten()) {
            return only(TaskId.Kind.COMMIT);
        }
        if (!execution.isSorted()) {
            return sorts();
        }
        if (manifest.job().request().output() == null) {
            return only(TaskId.Kind.COMMIT);
        }
        List<TaskId> merges = merges(execution.plan().mergeLimit());
        if (!merges.isEmpty()) {
            return merges;
        }
        List<WriteTask> writes = execution.writes();
        return writes.isEmpty()
                ? only(TaskId.Kind.PARTITION)
                : numbered(
                        TaskId.Kind.WRITE,
                        IntStream.range(0, writes.size())
                                .filter(index -> !writes.get(index).isDone()));
    }

    /** After a task that has met an error, none begins until it is known whether the error counts. */
    private List<TaskId> sorts() {
        List<SortTask> sorts = execution.sorts();
        IntPredicate hasNoError = index -> {
            SortTask.Output result = sorts.get(index).result();
            return result == null || result.problem() == null;
        };
        return numbered(
                TaskId.Kind.SORT,
                IntStream.range(0, sorts.size())
                        .takeWhile(hasNoError)
                        .filter(index -> sorts.get(index).result() == null));
    }

    private List<TaskId> merges(MergeLimit limit) {
        Map<String, Integer> firstTasks = new LinkedHashMap<>();
        for (int index = 0; index < execution.sorts().size(); index++) {
            firstTasks.putIfAbsent(
                    requireNonNull(execution.sorts().get(index).result()).replica(), index);
        }
        firstTasks
                .keySet()
                .removeIf(replica ->
                        replica.equals(SortTask.Output.SHARED) || !limit.isExceededBy(runsSortedBy(replica)));
        return numbered(TaskId.Kind.MERGE, firstTasks.values().stream().mapToInt(Integer::intValue));
    }

    /** The runs that have come of the sort tasks of {@code replica}. */
    public List<Run> runsSortedBy(String replica) {
        Set<UUID> ids = execution.sorts().stream()
                .filter(task -> task.isDoneBy(replica))
                .flatMap(task -> requireNonNull(task.result()).runs().stream())
                .collect(Collectors.toSet());
        return StoredRun.runsOf(manifest.contents().runs()).stream()
                .filter(run -> ids.contains(run.id()))
                .toList();
    }

    private static List<TaskId> only(TaskId.Kind kind) {
        return List.of(TaskId.of(kind));
    }

    private static List<TaskId> numbered(TaskId.Kind kind, IntStream indexes) {
        return indexes.mapToObj(index -> new TaskId(kind, index)).toList();
    }
}
