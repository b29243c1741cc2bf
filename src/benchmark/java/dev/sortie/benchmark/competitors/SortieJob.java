package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.IOException;
import java.util.Optional;

/** A Sortie job through curl: the upload, which ends once the job is synced, and then the download. */
record SortieJob(ServerPool servers) implements Competitor {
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
        return Optional.of(calls(url(task), task, ""));
    }

    /** The setting, unless it is empty, is a further parameter of the upload. */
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
        return servers.with(task.memoryMebibytes()).address() + "/v1/jobs/benchmark";
    }
}
