package dev.sortie.cluster.consensus;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** A reference model of one job name, and of each call's effect on it. It shares no code with the catalog. */
record JobModel(UUID job, Map<Integer, UUID> attempts, Set<Integer> accepted) {
    static final JobModel ABSENT = new JobModel(null, Map.of(), Set.of());

    static UnaryOperator<JobModel> create(UUID job) {
        return now -> now.job == null ? new JobModel(job, Map.of(), Set.of()) : now;
    }

    static UnaryOperator<JobModel> begin(UUID job, int part, UUID attempt) {
        return now -> {
            if (!job.equals(now.job) || now.attempts.containsKey(part) || now.accepted.contains(part)) {
                return now;
            }
            Map<Integer, UUID> attempts = new HashMap<>(now.attempts);
            attempts.put(part, attempt);
            return new JobModel(job, attempts, now.accepted);
        };
    }

    static UnaryOperator<JobModel> end(int part, UUID attempt, boolean accept) {
        return now -> {
            if (!attempt.equals(now.attempts.get(part))) {
                return now;
            }
            Map<Integer, UUID> attempts = new HashMap<>(now.attempts);
            attempts.remove(part);
            Set<Integer> accepted = new HashSet<>(now.accepted);
            if (accept) {
                accepted.add(part);
            }
            return new JobModel(now.job, attempts, accepted);
        };
    }

    static UnaryOperator<JobModel> delete(UUID job) {
        return now -> job.equals(now.job) ? ABSENT : now;
    }
}
