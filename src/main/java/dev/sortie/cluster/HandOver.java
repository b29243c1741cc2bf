package dev.sortie.cluster;

import dev.sortie.cluster.consensus.Consensus;
import dev.sortie.cluster.repair.RunCollector;
import dev.sortie.cluster.repair.RunRepairer;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.runtime.error.ProblemException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The last steps of a replica that leaves the cluster for good. The others do the work, once its status says {@code leaving}:
 * the leader takes its vote, and their repairers fetch its copies. It waits for both, and then takes itself off the roster.
 *
 * <p>A copy is deleted here only after the catalog has listed its replacement. So whenever the hand-over is cut short, the
 * replica is merely missing, and starting it on the same data directories brings back all that it still holds.
 */
record HandOver(String replica, Catalog catalog, Consensus consensus, RunRepairer repairer, RunCollector collector) {
    private static final Logger LOG = LoggerFactory.getLogger(HandOver.class);
    private static final Duration CHECK_EVERY = Duration.ofMillis(500);

    /** Call once this replica has stopped making runs. */
    void run(Duration timeout, BooleanSupplier isStreaming) {
        long deadline = System.nanoTime() + timeout.toNanos();
        LOG.info("Waiting up to {} s for the others to take over {}", timeout.toSeconds(), remainder());
        boolean left = Drain.await(deadline, CHECK_EVERY, this::isTakenOver) && resign();
        // Downloads that chose this replica's copies before those moved.
        Drain.await(deadline, CHECK_EVERY, () -> !isStreaming.getAsBoolean());
        collector.resume();
        if (left) {
            LOG.info("This replica has left the cluster, which no longer needs its data directories");
        } else {
            LOG.error(
                    "The hand-over is incomplete, with {} left. Keep this replica's data directories, and start it on them"
                            + " again. The others need a majority, room, and as many replicas as any job has copies. If they"
                            + " have all that, raise cluster.hand-over-time.",
                    remainder());
        }
    }

    private String remainder() {
        return repairer.runsToHandOver() + " runs" + (collector.hasHolds() ? ", those of unfinished uploads" : "")
                + (votes() ? " and its vote" : "");
    }

    private boolean votes() {
        return !consensus.voters().isEmpty();
    }

    /** The holds come first: one ends with the very command that lists its run. */
    private boolean isTakenOver() {
        try {
            catalog.current();
        } catch (ProblemException noMajority) {
            return false;
        }
        return !votes() && !collector.hasHolds() && repairer.runsToHandOver() == 0;
    }

    private boolean resign() {
        long deadline = System.nanoTime() + ClusterView.ELECTION.multipliedBy(2).toNanos();
        return Drain.await(deadline, CHECK_EVERY, () -> {
            consensus.resign();
            return catalog.local().replica(replica) == null;
        });
    }
}
