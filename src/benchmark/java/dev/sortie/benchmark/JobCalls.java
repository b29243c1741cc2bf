package dev.sortie.benchmark;

import java.io.IOException;
import java.util.Optional;

/** A Sortie job through curl: the upload, which ends once the job is synced, and then the download. */
record JobCalls(Servers servers) implements Contender {
    @Override
    public String name() {
        return "Sortie job";
    }

    @Override
    public boolean isSortie() {
        return true;
    }

    @Override
    public Optional<Sort> prepare(Task task) throws IOException, InterruptedException {
        return Optional.of(calls(url(task), task, ""));
    }

    /** The setting, unless it is empty, is a further parameter of the upload. */
    static Sort calls(String job, Task task, String setting) {
        return (input, output) -> {
            Commands.curl("-T", input, job + SingleCall.query(SingleCall.sorting(task), setting));
            Commands.curl("-o", output, job + "/result" + SingleCall.query(SingleCall.delivery(task)));
        };
    }

    @Override
    public void cleanUp(Task task) throws IOException, InterruptedException {
        Commands.curl("-X", "DELETE", url(task));
    }

    private String url(Task task) throws IOException, InterruptedException {
        return servers.with(task.memoryMebibytes()).address() + "/v1/jobs/benchmark";
    }
}
