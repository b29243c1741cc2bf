package dev.sortie.benchmark;

import java.io.IOException;
import java.util.Optional;

/** A job with one copy on replicas that share this machine's cores, uploaded to and downloaded from the first. */
record ClusterCalls(Fleet fleet) implements Contender {
    static final int REPLICAS = 3;

    @Override
    public String name() {
        return "Sortie cluster";
    }

    @Override
    public boolean isSortie() {
        return true;
    }

    /** The fleet's memory is fixed, so it sits out the tasks that set their own. */
    @Override
    public Optional<Sort> prepare(Task task) {
        return task.memoryMebibytes().isPresent()
                ? Optional.empty()
                : Optional.of(JobCalls.calls(fleet.job(0), task, "copies=1"));
    }

    @Override
    public void cleanUp(Task task) throws IOException, InterruptedException {
        Commands.curl("-X", "DELETE", fleet.job(0));
    }

    @Override
    public void close() throws InterruptedException {
        fleet.close();
    }
}
