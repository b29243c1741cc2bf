package dev.sortie.job;

import dev.sortie.engine.Engine;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.model.InputFile;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.OutputSpec;
import dev.sortie.job.store.InputListing;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Span;
import dev.sortie.runtime.thread.RequestContext;
import dev.sortie.runtime.thread.TraceParent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Creates jobs, and takes their uploads. Thread-safe. */
record Submissions(
        JobContext context,
        JobMaintenance maintenance,
        RunCompactor compactor,
        @Nullable Long maxInputSize) {
    /** {@code results} gives another job's result as the input file with some number. */
    Manifest submit(Job job, SentBody body, BiFunction<JobName, Integer, InputFile> results) throws IOException {
        JobRequest request = job.request();
        context.catalog().checkOpen();
        context.catalog().checkRoom();
        // A full disk must not use up the room that the catalog keeps for deletes.
        context.replicas().checkRoom(1, request.copies());
        List<InputFile> files = request.inputs().isEmpty() ? null : listInputs(job, results);
        OutputSpec output = request.output();
        if (output != null) {
            context.destinationOf(job).checkFree();
        }
        if (!request.takesBody()) {
            Command.Create create = new Command.Create(job, null, files);
            create(create);
            return create.manifest();
        }
        try (RequestContext _ = job.enterContext();
                RunningAttempt attempt = context.attempts().begin(job, 1)) {
            create(new Command.Create(job, attempt.attempt(), null));
            return upload(attempt, body);
        }
    }

    /** Throws {@code JOB_EXISTS} unless a request is the same as the one that made the {@code earlier} job. */
    void checkRepeats(Manifest earlier, JobRequest request, SentBody body) throws IOException {
        String exists = (body.keyed() ? "The Idempotency-Key belongs to the job " : "The id is taken by the job ")
                + earlier.job().name().id();
        String remedy = ". Delete it, or choose another " + (body.keyed() ? "key." : "id.");
        if (!earlier.job().request().parameters().equals(request.parameters())) {
            throw ErrorCode.JOB_EXISTS.because(exists + ", which has other parameters" + remedy);
        }
        if (request.inputs().isEmpty() && !body.isIdentified()) {
            throw ErrorCode.JOB_EXISTS.because(exists + remedy);
        }
        if (request.takesBody() && !earlier.hasAccepted(1)) {
            throw ErrorCode.JOB_EXISTS.because(
                    exists + ", whose upload is still under way. Try again when that has ended.");
        }
        if (request.takesBody() && !body.repeats(earlier.digests().get(1), inputLimit())) {
            throw ErrorCode.JOB_EXISTS.because(exists + ", whose body had another digest or none" + remedy);
        }
    }

    private List<InputFile> listInputs(Job job, BiFunction<JobName, Integer, InputFile> results) {
        String owner = job.name().owner();
        InputListing listing = new InputListing(context.stores(), owner);
        List<InputFile> files = new ArrayList<>();
        for (String input : job.request().inputs()) {
            if (input.startsWith(InputFile.JOB)) {
                files.add(results.apply(JobRequest.jobOf(input, owner), files.size()));
            } else {
                files.addAll(listing.list(input, files.size(), job.options()));
            }
            InputListing.checkCount(files.size());
        }
        if (maxInputSize != null) {
            Engine.checkInputSize(
                    files.stream().mapToLong(input -> input.file().size()).sum(), maxInputSize);
        }
        return files;
    }

    /** An earlier job of the name may only be waiting to be removed. */
    private void create(Command.Create command) {
        try {
            context.catalog().commit(command);
        } catch (ProblemException e) {
            Manifest old = context.catalog().local().find(command.job().name());
            if (e.kind() != ErrorKind.CONFLICT || old == null || !(maintenance.maintain(old) || old.isDeleted())) {
                throw e;
            }
            context.awaitCleanup(old.job());
            context.catalog().commit(command);
        }
    }

    Manifest addPart(Manifest manifest, int part, SentBody body) throws IOException {
        Job job = manifest.job();
        int parts = job.request().parts();
        if (parts == 0) {
            throw ErrorCode.CONFLICT.because("The job " + job.name().id() + " was not made with parts=N.");
        }
        if (part < 1 || part > parts) {
            throw ErrorCode.INVALID_PARAMETER.because("The parts of this job are 1 to " + parts + ".");
        }
        if (manifest.hasAccepted(part) && body.repeats(manifest.digests().get(part), inputLimit())) {
            return manifest;
        }
        maintenance.maintain(manifest);
        try (RunningAttempt attempt = context.attempts().begin(job, part)) {
            if (!manifest.hasAccepted(part)) {
                context.replicas().checkRoom(1, job.request().copies());
            }
            context.catalog().commit(attempt.toBegin());
            return upload(attempt, body);
        }
    }

    private long inputLimit() {
        return maxInputSize != null ? maxInputSize : context.replicas().totalQuota();
    }

    /** A part comes in a request with a trace of its own, to which its span in the job's trace links. */
    private Manifest upload(RunningAttempt attempt, SentBody body) throws IOException {
        TraceParent request = RequestContext.span();
        Manifest manifest;
        try (RequestContext _ = attempt.job().enterContext()) {
            manifest = Span.start("upload", request)
                    .tag("sortie.part", attempt.part())
                    .around(() -> new Upload(context, attempt, inputLimit()).receive(body));
        }
        compactor.startIfNeeded(manifest);
        return manifest;
    }
}
