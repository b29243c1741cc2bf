package dev.sortie.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.client.JobSnapshot;
import dev.sortie.client.RemoteJob;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** Waits for a job if that is wanted, prints it, and fails as the job has. */
final class JobReport {
    private static final Duration POLL_WHILE_SHOWN = Duration.ofSeconds(1);

    /** Some proxies end a response after 15 s. */
    private static final Duration POLL = Duration.ofSeconds(10);

    /** The members that are printed, if the job has them. */
    private static final List<String> MEMBERS = List.of(
            "id",
            "owner",
            "readers",
            "state",
            "order",
            "unique",
            "inputRecords",
            "inputBytes",
            "invalidRecords",
            "outputRecords",
            "progress.inputFiles",
            "progress.tasksDone",
            "progress.tasksTotal",
            "output.path",
            "output.files",
            "output.bytes",
            "createdAt",
            "expiresAt",
            "problem.code");

    @Option(names = "--wait", description = "Wait until the job has ended. Ctrl-C leaves it running.")
    private boolean await;

    @Option(names = "--json", description = "Print the job as the API shows it.")
    private boolean json;

    void show(RemoteJob job, JobSnapshot now) throws IOException, InterruptedException {
        JobSnapshot last = await ? awaitEnd(job, now) : now;
        try (CommandOutput target = CommandOutput.open(null)) {
            target.write(UTF_8.encode(json ? last.json() + "\n" : table(last.json())));
        }
        Problem problem = last.problem();
        if (problem != null) {
            throw new ProblemException(problem);
        }
    }

    private static JobSnapshot awaitEnd(RemoteJob job, JobSnapshot first) throws InterruptedException {
        JobSnapshot now = first;
        try (Progress progress = Progress.start()) {
            // The bar appears only after a delay, so the first polls are short in any case.
            for (int polls = 0; !now.hasEnded(); polls++) {
                draw(now, progress);
                now = job.await(polls < 2 || progress.isShown() ? POLL_WHILE_SHOWN : POLL);
            }
        }
        return now;
    }

    private static void draw(JobSnapshot job, Progress progress) {
        String state = CommandException.printable(job.state());
        JsonNode figures = job.json().path("progress");
        String step = state + ", " + figures.path("tasksDone").asInt(0) + " of "
                + figures.path("tasksTotal").asInt(0) + " tasks";
        if (figures.isMissingNode() || state.equals("queued")) {
            progress.set(state, job.json().path("inputBytes").asLong(0), -1);
        } else if (state.equals("writing")) {
            progress.set(step, figures.path("bytesWritten").asLong(0), -1);
        } else {
            progress.set(
                    step,
                    figures.path("bytesRead").asLong(0),
                    figures.path("bytesToRead").asLong(0));
        }
    }

    private static String table(JsonNode job) {
        StringBuilder table = new StringBuilder();
        for (String member : MEMBERS) {
            JsonNode value = job.at("/" + member.replace('.', '/'));
            if (value.isValueNode() || value.isArray()) {
                String text = value.isArray()
                        ? value.valueStream().map(each -> each.asString("")).collect(Collectors.joining(","))
                        : value.asString("");
                table.append("%-20s %s\n".formatted(member, CommandException.printable(text)));
            }
        }
        return table.toString();
    }
}
