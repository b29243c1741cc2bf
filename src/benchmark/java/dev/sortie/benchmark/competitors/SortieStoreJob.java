package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.processes.ServerProcess;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.IOException;
import java.util.Optional;
import tools.jackson.databind.json.JsonMapper;

/** Sorts as a job from file to file on a volume store, on a lone replica or on a local cluster. */
public record SortieStoreJob(ServerPool servers, boolean clustered) implements Competitor {
    /** Submits a job with {@code input} to the URL {@code job}, and waits for it. Throws unless it succeeds. */
    public static void run(String job, String query) throws IOException, InterruptedException {
        Commands.curl("-X", "PUT", job + query);
        requireSuccess(Commands.curl(job + "?wait=1h"));
    }

    /** Throws unless {@code status}, a job in JSON, has succeeded. */
    public static void requireSuccess(String status) throws IOException {
        if (!JsonMapper.shared().readTree(status).path("state").asString().equals("succeeded")) {
            throw new IOException("The job has not succeeded: " + status);
        }
    }

    @Override
    public String id() {
        return Options.id(clustered ? SortieInterface.STORE_CLUSTER : SortieInterface.STORE);
    }

    @Override
    public String name() {
        return clustered ? "Sortie store, cluster" : "Sortie store";
    }

    @Override
    public boolean isSortie() {
        return true;
    }

    @Override
    public Optional<Sort> prepare(SortTask task) throws Exception {
        String job = server(task).job();
        return Optional.of((input, output) -> run(
                job,
                SortieSingleCall.query(
                        servers.store().fileToFile(input, output),
                        SortieSingleCall.sortParameters(task),
                        SortieSingleCall.resultParameters(task))));
    }

    @Override
    public void cleanUp(SortTask task) throws Exception {
        Commands.curl("-X", "DELETE", server(task).job());
    }

    private ServerProcess server(SortTask task) throws Exception {
        return clustered
                ? servers.clusterWith(task.memoryMebibytes()).replicas().getFirst()
                : servers.with(task.memoryMebibytes());
    }
}
