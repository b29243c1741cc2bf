package dev.sortie.job.model;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.SortRequest;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.record.format.Layout;
import dev.sortie.runtime.error.Problem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that the catalog holds of one job.
 *
 * @param layout null until the sample of the first part that is not empty has settled it
 * @param accepted the numbers of the parts whose runs are in the contents, in ascending order
 * @param attempts the work under way, by part number; see also {@link Attempt#COMPACTION} and {@link TaskId#part}
 * @param problem why the job has failed or, while it is sorting, why its last compaction did
 * @param digests the {@code Content-Digest} of each accepted part that had one
 * @param execution null unless the job has {@code input}, or has {@code output} and is completely uploaded
 */
public record Manifest(
        Job job,
        JobState state,
        @Nullable Layout layout,
        List<Integer> accepted,
        SortedData contents,
        Map<Integer, Attempt> attempts,
        @Nullable Problem problem,
        Map<Integer, String> digests,
        @Nullable Execution execution) {
    public static Manifest of(Job job) {
        return new Manifest(job, JobState.RECEIVING, null, List.of(), SortedData.NONE, Map.of(), null, Map.of(), null);
    }

    public boolean hasAccepted(int part) {
        return Collections.binarySearch(accepted, part) >= 0;
    }

    public boolean hasAcceptedAllBefore(int part) {
        return part == 1 || (accepted.size() >= part - 1 && accepted.get(part - 2) == part - 1);
    }

    /** Whether the job has tasks that are yet to be done. */
    public boolean isExecuting() {
        return execution != null && execution.stage() != Execution.Stage.ENDED;
    }

    /** Whether the job's runs wait to be compacted, as they are too many for one merge or {@link #awaitsSecondSort}. */
    public boolean needsCompaction() {
        return state == JobState.SORTING && !isExecuting();
    }

    /** Whether the job has been deleted, and is only listed until it has cleaned up. */
    public boolean isDeleted() {
        return execution != null && execution.deleted();
    }

    /** Whether the runs must be sorted again before the job can succeed. With an output, that is left to the writing. */
    public boolean awaitsSecondSort() {
        return job.options().needsSecondSort() && job.request().output() == null && state != JobState.SUCCEEDED;
    }

    /** What a merge of the runs is to select. */
    public LimitSpec selection() {
        SortRequest sort = job.request().sort();
        return state == JobState.SUCCEEDED ? sort.afterSecondSort() : sort.beforeSecondSort();
    }

    /** How many parts the positions of the frames take up. */
    public int parts() {
        return job.request().inputs().isEmpty()
                ? job.request().partCount()
                : requireNonNull(requireNonNull(execution).plan())
                        .firstPartOf(execution.totals().sorts().total());
    }

    /** The number of records in the result, or null while that is not known. */
    public @Nullable Long outputRecords() {
        LimitSpec limitSpec = job.limitSpec();
        if (state != JobState.SUCCEEDED && (state != JobState.WRITING || limitSpec.isUnique())) {
            return null;
        }
        if (!limitSpec.isUnique()) {
            return Math.min(
                    limitSpec.limit(),
                    contents.inputStats().keptRecords(job.options().invalid()));
        }
        if (job.request().output() != null) {
            return requireNonNull(execution).totals().outputRecords();
        }
        boolean hasDuplicates = contents.runs().size() > 1 && selection().isUnique();
        return hasDuplicates
                ? null
                : Math.min(limitSpec.limit(), contents.total().records());
    }

    public Manifest withJob(Job changed) {
        return new Manifest(changed, state, layout, accepted, contents, attempts, problem, digests, execution);
    }

    public Manifest withAttempt(int part, @Nullable Attempt attempt) {
        Map<Integer, Attempt> changed = new TreeMap<>(attempts);
        changed.compute(part, (_, _) -> attempt);
        return new Manifest(
                job,
                state,
                layout,
                accepted,
                contents,
                changed.isEmpty() ? Map.of() : changed,
                problem,
                digests,
                execution);
    }

    public Manifest withLayout(@Nullable Layout newLayout) {
        return new Manifest(job, state, newLayout, accepted, contents, attempts, problem, digests, execution);
    }

    public Manifest withContents(SortedData newContents) {
        return new Manifest(job, state, layout, accepted, newContents, attempts, problem, digests, execution);
    }

    public Manifest withState(JobState newState, @Nullable Problem newProblem) {
        return new Manifest(job, newState, layout, accepted, contents, attempts, newProblem, digests, execution);
    }

    public Manifest withExecution(Execution changed) {
        return new Manifest(job, state, layout, accepted, contents, attempts, problem, digests, changed);
    }

    /** In the state {@code succeeded}, with its ttl counting from {@code time} if that is given. */
    public Manifest succeeded(@Nullable Instant time) {
        return withState(JobState.SUCCEEDED, null).withJob(time == null ? job : job.withTtlFrom(time));
    }

    /** With a part's runs added, and its attempt ended. */
    public Manifest accepting(int part, SortedData added, @Nullable String digest) {
        List<Integer> parts = new ArrayList<>(accepted);
        parts.add(-Collections.binarySearch(parts, part) - 1, part);
        Map<Integer, String> all = digests;
        if (digest != null) {
            all = new TreeMap<>(digests);
            all.put(part, digest);
        }
        return new Manifest(
                        job, state, layout, List.copyOf(parts), contents.plus(added), attempts, problem, all, execution)
                .withAttempt(part, null);
    }
}
