package dev.sortie.job.model;

import dev.sortie.record.format.Layout;
import dev.sortie.runtime.error.Problem;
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
 * @param attempts the work under way, by part number
 * @param problem why the job has failed or, while it is sorting, why its last compaction did
 */
public record Manifest(
        Job job,
        JobState state,
        @Nullable Layout layout,
        List<Integer> accepted,
        SortedData contents,
        Map<Integer, Attempt> attempts,
        @Nullable Problem problem) {

    public static Manifest of(Job job) {
        return new Manifest(job, JobState.RECEIVING, null, List.of(), SortedData.NONE, Map.of(), null);
    }

    public boolean hasAccepted(int part) {
        return Collections.binarySearch(accepted, part) >= 0;
    }

    public boolean hasAcceptedAllBefore(int part) {
        return part == 1 || (accepted.size() >= part - 1 && accepted.get(part - 2) == part - 1);
    }

    public Manifest withAttempt(int part, @Nullable Attempt attempt) {
        Map<Integer, Attempt> changed = new TreeMap<>(attempts);
        changed.compute(part, (_, _) -> attempt);
        return new Manifest(job, state, layout, accepted, contents, changed.isEmpty() ? Map.of() : changed, problem);
    }

    public Manifest withLayout(@Nullable Layout newLayout) {
        return new Manifest(job, state, newLayout, accepted, contents, attempts, problem);
    }

    public Manifest withContents(SortedData newContents) {
        return new Manifest(job, state, layout, accepted, newContents, attempts, problem);
    }

    public Manifest withState(JobState newState, @Nullable Problem newProblem) {
        return new Manifest(job, newState, layout, accepted, contents, attempts, newProblem);
    }

    /** With a part's runs added, and its attempt ended. */
    public Manifest accepting(int part, SortedData added) {
        List<Integer> parts = new ArrayList<>(accepted);
        parts.add(-Collections.binarySearch(parts, part) - 1, part);
        return new Manifest(job, state, layout, List.copyOf(parts), contents.plus(added), attempts, problem)
                .withAttempt(part, null);
    }
}
