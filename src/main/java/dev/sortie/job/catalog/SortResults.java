package dev.sortie.job.catalog;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.SortStats;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.SortTask;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.model.TaskId;
import dev.sortie.record.format.OnInvalid;
import dev.sortie.record.reader.InputStats;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds the results of sort tasks to a manifest, and takes them back. Each method returns the changed manifest. */
final class SortResults {
    private SortResults() {}

    static Manifest add(Manifest manifest, int index, SortTask.Output output, List<StoredRun> runs) {
        List<SortTask> sorts = new ArrayList<>(sortsOf(manifest));
        sorts.set(index, sorts.get(index).withResult(output));
        return withSorts(manifest, sorts)
                .withContents(manifest.contents().plus(output.data().withRuns(runs)));
    }

    /** Finishes a task with the runs of {@code source}, whose result is the task's input. */
    static Manifest share(Manifest manifest, int index, Manifest source) {
        int part = requireNonNull(requireNonNull(manifest.execution()).plan()).firstPartOf(index);
        List<StoredRun> runs = source.contents().runs().stream()
                .map(held -> new StoredRun(held.run().shifted(part), held.holders()))
                .toList();
        RunOffset total = source.contents().total();
        InputStats read = source.contents().inputStats();
        long invalid = source.job().options().invalid() == OnInvalid.LAST ? read.invalidRecords() : 0;
        SortTask task = sortsOf(manifest).get(index);
        SortedData totals = new SortedData(
                List.of(),
                task.to() - task.from(),
                new InputStats(total.records(), total.bytes(), invalid, read.keysFound()),
                SortStats.NONE,
                Map.of(),
                Map.of());
        List<UUID> ids = runs.stream().map(held -> held.run().id()).toList();
        return add(
                manifest,
                index,
                new SortTask.Output(SortTask.Output.SHARED, ids, totals, task.to(), 0, null, false),
                runs);
    }

    /** The runs that a replica has merged all count as those of its task {@code index}, as they are lost together. */
    static Manifest merge(Manifest manifest, int index, List<UUID> merged, SortedData added) {
        Set<UUID> gone = new HashSet<>(merged);
        List<SortTask> sorts = new ArrayList<>();
        for (SortTask task : sortsOf(manifest)) {
            SortTask.Output result = task.result();
            if (result != null) {
                List<UUID> runs = new ArrayList<>(result.runs());
                runs.removeAll(gone);
                if (sorts.size() == index) {
                    added.runs().forEach(held -> runs.add(held.run().id()));
                }
                result = result.withRuns(List.copyOf(runs));
            }
            sorts.add(task.withResult(result));
        }
        SortedData contents = manifest.contents().plus(added);
        return withSorts(manifest, sorts).withContents(contents.withRuns(runsOf(sorts, contents)));
    }

    /** Takes back all sort tasks of the replicas that wrote any of {@code runs}. */
    static Manifest drop(Manifest manifest, Set<UUID> runs) {
        List<SortTask> sorts = new ArrayList<>(sortsOf(manifest));
        Set<String> replicas = resultsOf(sorts)
                .filter(result -> !Collections.disjoint(result.runs(), runs))
                .map(SortTask.Output::replica)
                .collect(Collectors.toSet());
        sorts.replaceAll(task -> replicas.stream().anyMatch(task::isDoneBy) ? task.withResult(null) : task);
        return replicas.isEmpty() ? manifest : recounted(manifest, sorts);
    }

    /**
     * Follows the finished tasks from the first on, each of which proves where the next must start. The first that has
     * started elsewhere gets its true start, and is to be run again.
     */
    static Manifest correctStart(Manifest manifest) {
        List<SortTask> sorts = new ArrayList<>(sortsOf(manifest));
        for (int index = 1; index < sorts.size(); index++) {
            SortTask.Output before = sorts.get(index - 1).result();
            if (before == null || before.problem() != null) {
                break;
            }
            if (before.end() != sorts.get(index).from()) {
                sorts.set(index, new SortTask(before.end(), sorts.get(index).to(), null));
                return recounted(manifest, sorts).withAttempt(new TaskId(TaskId.Kind.SORT, index).part(), null);
            }
        }
        return manifest;
    }

    /** After {@link #correctStart}: the earliest error in the input, once all tasks before it are done; else null. */
    static @Nullable Problem firstProblem(Execution execution) {
        NavigableSet<Long> fileStarts = new TreeSet<>(List.of(0L));
        execution
                .files()
                .forEach(
                        input -> fileStarts.add(fileStarts.last() + input.file().size()));
        long linesBefore = 0;
        for (SortTask task : execution.sorts()) {
            SortTask.Output result = task.result();
            if (result == null) {
                return null;
            }
            if (result.problem() != null) {
                ProblemException error = new ProblemException(result.problem());
                return (result.lineIsRelative() ? error.afterLines(linesBefore) : error).problem();
            }
            boolean beginsFile = !fileStarts.subSet(task.from(), task.to()).isEmpty();
            linesBefore = (beginsFile ? 0 : linesBefore) + result.lines();
        }
        return null;
    }

    private static Manifest recounted(Manifest manifest, List<SortTask> sorts) {
        SortedData totals = resultsOf(sorts).map(SortTask.Output::data).reduce(SortedData.NONE, SortedData::plus);
        return withSorts(manifest, sorts).withContents(totals.withRuns(runsOf(sorts, manifest.contents())));
    }

    /** Those of the listed runs that belong to the tasks. */
    private static List<StoredRun> runsOf(List<SortTask> sorts, SortedData listed) {
        Set<UUID> ids =
                resultsOf(sorts).flatMap(result -> result.runs().stream()).collect(Collectors.toSet());
        return listed.runs().stream()
                .filter(held -> ids.contains(held.run().id()))
                .toList();
    }

    private static Stream<SortTask.Output> resultsOf(List<SortTask> sorts) {
        return sorts.stream().flatMap(task -> Stream.ofNullable(task.result()));
    }

    private static List<SortTask> sortsOf(Manifest manifest) {
        return requireNonNull(manifest.execution()).sorts();
    }

    private static Manifest withSorts(Manifest manifest, List<SortTask> sorts) {
        return manifest.withExecution(requireNonNull(manifest.execution()).withSorts(sorts));
    }
}
