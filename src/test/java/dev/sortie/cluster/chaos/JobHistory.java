package dev.sortie.cluster.chaos;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Lines;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * What the cluster has reported about one job. Every later answer must be consistent with it. Thread-safe.
 *
 * <p>An answer is checked only against facts known before its call began, so calls may overlap. A call that got a 503
 * or no answer may take effect at any time or never, and so establishes no fact. Each id is used only once, so a
 * deleted job must never reappear.
 */
final class JobHistory {
    /**
     * @param states all that the job has been seen in
     * @param parts those that have been accepted
     */
    record Facts(Set<String> states, Set<Integer> parts, boolean gone) {
        boolean exists() {
            return !states.isEmpty() && !gone;
        }
    }

    private static final List<String> PROGRESSION = List.of("receiving", "sorting", "succeeded");

    final String id;

    /** 0 for a job that is uploaded whole. */
    final int parts;

    private final long seed;
    private final Set<String> states = new HashSet<>();
    private final Set<Integer> accepted = new HashSet<>();
    private boolean deleteSent;
    private boolean gone;

    JobHistory(Random random) {
        seed = random.nextLong();
        id = Long.toHexString(seed);
        parts = random.nextBoolean() ? 0 : random.nextInt(2, 7);
    }

    String path() {
        return "/v1/jobs/" + id;
    }

    /** One in four is large enough to be spread over the replicas. A whole upload is part 1. */
    String input(int part) {
        Random random = new Random(seed + part);
        return Lines.random(
                random.nextInt(4) == 0 ? random.nextInt(12_000, 30_000) : random.nextInt(1, 500), seed + part);
    }

    String result() {
        return Lines.sorted(IntStream.rangeClosed(1, Math.max(1, parts))
                .mapToObj(this::input)
                .collect(joining()));
    }

    synchronized Facts facts() {
        return new Facts(Set.copyOf(states), Set.copyOf(accepted), gone);
    }

    synchronized void sendingDelete() {
        deleteSent = true;
    }

    synchronized void sawDeleted(Facts before) {
        assertThat(before.gone()).as("%s was deleted, and is back", id).isFalse();
        gone = true;
    }

    synchronized void sawAbsent(Facts before) {
        if (before.exists()) {
            assertThat(deleteSent).as("%s was %s, and is lost", id, before).isTrue();
            gone = true;
        }
    }

    synchronized void sawJob(Facts before, JsonNode job) {
        sawState(before, job.get("state").asString());
        List<Integer> shown =
                job.at("/parts/accepted").valueStream().map(JsonNode::asInt).toList();
        assertThat(shown).as("the accepted parts of %s", id).containsAll(before.parts());
        accepted.addAll(shown);
    }

    synchronized void sawState(Facts before, String state) {
        assertThat(before.gone()).as("%s was deleted, and is back", id).isFalse();
        assertThat(before.states())
                .as("what %s was before it was %s", id, state)
                .allMatch(earlier -> mayFollow(earlier, state));
        states.add(state);
        if (states.contains("failed")) {
            assertThat(parts)
                    .as("the parts of %s, which only a whole upload can fail", id)
                    .isZero();
            assertThat(states).as("the states of %s", id).isSubsetOf("receiving", "failed");
        }
    }

    private static boolean mayFollow(String earlier, String later) {
        return earlier.equals(later)
                || earlier.equals("receiving")
                || (PROGRESSION.contains(earlier) && PROGRESSION.indexOf(earlier) < PROGRESSION.indexOf(later));
    }

    void sawNoResult(Facts before) {
        assertThat(before.states())
                .as("the states of %s, which has no result", id)
                .doesNotContain("sorting", "succeeded");
    }
}
