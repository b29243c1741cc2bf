package dev.sortie.job.task;

import dev.sortie.engine.run.Run;
import dev.sortie.job.model.Claim;
import dev.sortie.job.model.StoredRun;
import java.util.List;

/** Takes new runs over from the task that wrote them. */
public interface RunPublisher {
    /**
     * Copies locally synced runs until {@code copies} replicas hold each. The caller gives up ownership even if this
     * fails: the runs are deleted when the claim ends without a commit.
     *
     * @param checkpoint called periodically; may throw to stop the work
     */
    List<StoredRun> publish(List<Run> runs, int copies, Claim claim, Runnable checkpoint);
}
