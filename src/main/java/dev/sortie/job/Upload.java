package dev.sortie.job;

import dev.sortie.engine.Body;
import dev.sortie.engine.Engine;
import dev.sortie.engine.InputPart;
import dev.sortie.engine.InputReader;
import dev.sortie.engine.RecordInput;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.Outcome;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.output.OutputWriter;
import dev.sortie.record.format.Layout;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.JobOutcome;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;

/** Takes one part from its first byte to its commit, or to a failure that leaves nothing of it behind. */
final class Upload {
    private static final Duration WAIT_FOR_LAYOUT = Duration.ofSeconds(30);

    private final JobContext context;
    private final Engine engine;
    private final RunningAttempt attempt;
    private final Job job;
    private final int part;

    /** The catalog must list the attempt already. */
    Upload(JobContext context, RunningAttempt attempt, long maxInputSize) {
        this.context = context;
        this.engine = context.engine().withMaxInputSize(maxInputSize);
        this.attempt = attempt;
        this.job = attempt.job();
        this.part = attempt.part();
    }

    Manifest receive(SentBody body) throws IOException {
        Outcome outcome;
        try {
            outcome = sortAndCommit(body);
        } catch (ProblemException e) {
            ProblemException placed = job.request().parts() > 0 ? e.inPart(part) : e;
            abandon(placed);
            throw placed;
        } catch (IOException | RuntimeException | Error e) {
            abandon(ErrorCode.UNAVAILABLE.because("The upload broke off. Send it again."));
            throw e;
        }
        Manifest manifest = attempt.manifest();
        if (outcome.state() != JobState.RECEIVING) {
            SortedData all = manifest.contents();
            long records = all.inputStats().records();
            context.report(JobOutcome.ACCEPTED, job, records + " records, " + all.inputBytes() + " bytes");
        }
        return manifest;
    }

    /** A failed part can be sent again, but a job without parts fails with its upload. */
    private void abandon(ProblemException cause) {
        if (job.request().parts() == 0) {
            context.report(JobOutcome.FAILED, job, cause.problem().code().toString());
        }
        context.abandon(attempt, cause.problem());
    }

    private Outcome sortAndCommit(SentBody sent) throws IOException {
        Body body = sent.body();
        engine.checkInputSize(body.length());
        if (job.limitSpec().equals(LimitSpec.EVERYTHING)) {
            context.replicas().checkRoom(body.length(), job.request().copies());
        }
        UUID id = attempt.attempt().id();
        InputPart inputPart = awaitLayout();
        Body watched = body.withStream(attempt.watch(body.stream()));
        Layout layout;
        SortedData contents;
        boolean givesHeader;
        try (InputReader reader = engine.admit(watched, job.options(), inputPart)) {
            RecordInput records = reader.records();
            layout = records.layout();
            boolean whole = inputPart instanceof InputPart.Whole;
            if (job.request().output() != null && !reader.isBlank()) {
                OutputWriter.check(job.request().output(), layout);
            }
            // An empty part leaves the layout to the next, unless it is the last.
            givesHeader = whole || (!reader.isBlank() && !(inputPart instanceof InputPart.Later));
            // Publish the layout early: other parts wait for it, and a long upload's status shows it.
            if ((inputPart instanceof InputPart.First && givesHeader) || (whole && records.knownLength() < 0)) {
                commit(new Command.Settle(id, layout));
            }
            contents = context.replicas().sort(records, body.length(), attempt);
            contents = contents.withInput(part, reader.size(), records.blocks().keptLines());
        }
        return commit(new Command.Accept(
                id,
                givesHeader ? layout : null,
                contents,
                engine.settings().mergeLimit(),
                engine.maxInputSize(),
                sent.digest(),
                context.now()));
    }

    /** If the command is rejected because the job was deleted, throws {@code JOB_NOT_FOUND} instead. */
    private Outcome commit(Command command) {
        try {
            return context.catalog().commit(command);
        } catch (ProblemException e) {
            attempt.manifest();
            throw e;
        }
    }

    /** Waits for the job's layout, unless this part is the one to infer it, and returns the part's role. */
    private InputPart awaitLayout() {
        if (job.request().parts() == 0) {
            return new InputPart.Whole();
        }
        CatalogState state = context.catalog().local();
        state.awaitJob(job.uuid(), now -> now.layout() != null || now.hasAcceptedAllBefore(part), WAIT_FOR_LAYOUT);
        Manifest manifest = attempt.manifest();
        if (manifest.layout() != null) {
            return part == 1 ? new InputPart.FirstAgain(manifest.layout()) : new InputPart.Later(manifest.layout());
        }
        if (!manifest.hasAcceptedAllBefore(part)) {
            throw ErrorCode.FIRST_PART_MISSING.because(
                    "The layout is inferred from part 1, or the first part that is not empty, which has not been sent."
                            + " Send it, then this part again.");
        }
        return part < job.request().parts() ? new InputPart.First() : new InputPart.Whole();
    }
}
