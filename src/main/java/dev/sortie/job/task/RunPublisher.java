package dev.sortie.job.task;

import dev.sortie.engine.run.Run;
import dev.sortie.job.model.Claim;
import dev.sortie.job.model.StoredRun;
import java.util.List;

/** Takes new runs over from the task that wrote them. */
public interface RunPublisher {
    /**
     * Has runs that are synced here copied, until so many replicas hold each. Even if that fails, the caller no longer owns
     * them: they are deleted when the claim ends without a commit.
     *
     * @param checkpoint run now and then; it may throw to stop the work
     */
    List<StoredRun> publish(List<Run> runs, int copies, Claim claim, Runnable checkpoint);
}
