package dev.sortie.job;

import dev.sortie.format.Layout;
import dev.sortie.problem.Problem;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a job at one moment.
 *
 * @param layout null until the opening of part 1 has settled it
 * @param accepted the numbers of the parts whose runs are in the contents
 * @param attempts the work under way, by part number; never written to disk
 * @param revision in a cluster, greater with each change
 */
public record Manifest(
        Job job,
        JobState state,
        @Nullable Layout layout,
        List<Integer> accepted,
        Contents contents,
        Map<Integer, Attempt> attempts,
        @Nullable Problem problem,
        long revision) {

    public static Manifest of(Job job) {
        return new Manifest(job, JobState.RECEIVING, null, List.of(), Contents.NONE, Map.of(), null, 0);
    }

    /**
     * What of it must survive a restart: nothing, if no caller has been told that any of it is safe, and no layout on
     * which no accepted part rests.
     */
    public @Nullable Manifest durable() {
        return isTombstone() || job.request().parts() > 0 || !accepted.isEmpty()
                ? new Manifest(
                        job, state, accepted.isEmpty() ? null : layout, accepted, contents, Map.of(), problem, revision)
                : null;
    }

    boolean hasAttempt(int part, UUID id) {
        Attempt attempt = attempts.get(part);
        return attempt != null && attempt.id().equals(id);
    }

    Manifest withAttempt(int part, @Nullable Attempt attempt) {
        Map<Integer, Attempt> changed = new TreeMap<>(attempts);
        changed.compute(part, (_, _) -> attempt);
        return new Manifest(job, state, layout, accepted, contents, changed, problem, revision);
    }

    public Manifest withLayout(@Nullable Layout newLayout) {
        return new Manifest(job, state, newLayout, accepted, contents, attempts, problem, revision);
    }

    public Manifest withContents(Contents newContents) {
        return new Manifest(job, state, layout, accepted, newContents, attempts, problem, revision);
    }

    Manifest withState(JobState newState) {
        return new Manifest(job, newState, layout, accepted, contents, attempts, problem, revision);
    }

    Manifest accepting(int part, Contents added) {
        List<Integer> parts =
                Stream.concat(accepted.stream(), Stream.of(part)).sorted().toList();
        return new Manifest(job, state, layout, parts, contents.plus(added), attempts, problem, revision)
                .withAttempt(part, null);
    }

    public Manifest withRevision(long newRevision) {
        return new Manifest(job, state, layout, accepted, contents, attempts, problem, newRevision);
    }

    /** What a cluster keeps of a deleted job. */
    public Manifest tombstone() {
        return new Manifest(job, JobState.DELETED, null, accepted, Contents.NONE, Map.of(), null, revision);
    }

    public boolean isTombstone() {
        return state == JobState.DELETED;
    }

    Manifest failed(Problem cause) {
        return new Manifest(job, JobState.FAILED, layout, accepted, contents, Map.of(), cause, revision);
    }
}
