package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.IOException;
import java.util.Optional;

/** Sorts as a job, with two calls of curl: the upload, which returns once the runs are synced, and the download. */
record SortieJob(ServerPool servers) implements Competitor {
    @Override
    public String id() {
        return "job";
    }

    @Override
    public String name() {
        return "Sortie job";
    }

    @Override
    public boolean isSortie() {
        return true;
    }

    @Override
    public Optional<Sort> prepare(SortTask task) throws IOException, InterruptedException {
        return task.isMerge() ? Optional.empty() : Optional.of(calls(url(task), task, ""));
    }

    /**
     * Returns a sort that uses the URL {@code job}. {@code setting} is an extra query parameter for the upload, or
     * empty.
     */
    static Sort calls(String job, SortTask task, String setting) {
        return (input, output) -> {
            Commands.curl("-T", input, job + SortieSingleCall.query(SortieSingleCall.sortParameters(task), setting));
            Commands.curl(
                    "-o", output, job + "/result" + SortieSingleCall.query(SortieSingleCall.resultParameters(task)));
        };
    }

    @Override
    public void cleanUp(SortTask task) throws IOException, InterruptedException {
        Commands.curl("-X", "DELETE", url(task));
    }

    private String url(SortTask task) throws IOException, InterruptedException {
        return servers.with(task.memoryMebibytes()).job();
    }
}
