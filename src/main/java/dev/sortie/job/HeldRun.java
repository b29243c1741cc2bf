package dev.sortie.job;

import dev.sortie.store.Run;
import java.io.Serializable;
import java.util.List;

/**
 * A run, and where it lies.
 *
 * @param holders the lasting ids of the replicas' storage
 */
public record HeldRun(Run run, List<String> holders) implements Serializable {
    public static List<Run> runsOf(List<HeldRun> held) {
        return held.stream().map(HeldRun::run).toList();
    }
}
