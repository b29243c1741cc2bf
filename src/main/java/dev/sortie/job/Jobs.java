package dev.sortie.job;

import dev.sortie.engine.Body;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.JobTable;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.Progress;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.request.Parameters;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.JobLogContext;
import dev.sortie.runtime.metrics.JobOutcome;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The operations on jobs: submit, add a part, list, read and delete. Thread-safe. */
public final class Jobs implements AutoCloseable {
    /** How often a caller who waits for a compaction makes sure that there is still a majority. */
    private static final Duration RECHECK = Duration.ofSeconds(10);

    private final JobContext context;
    private final Catalog catalog;
    private final Replicas replicas;
    private final Duration maxTtl;
    private final @Nullable Long maxInputSize;
    private final RunCompactor compactor;
    private final JobMaintenance maintenance;
    private final PeriodicTask rounds = new PeriodicTask();

    /** Without a {@code maxInputSize}, a job may be as large as all disk quotas together. */
    public Jobs(JobContext context, Duration maxTtl, @Nullable Long maxInputSize) {
        this.context = context;
        this.catalog = context.catalog();
        this.replicas = context.replicas();
        this.maxTtl = maxTtl;
        this.maxInputSize = maxInputSize;
        this.compactor = new RunCompactor(context);
        this.maintenance = new JobMaintenance(context, compactor);
    }

    /** Starts removing expired jobs, and finishing those that a process left undone. */
    public void start() {
        rounds.start("maintenance", JobMaintenance.ROUND, maintenance::round);
    }

    public JobRequest parse(Parameters parameters) {
        return JobRequest.parse(parameters, maxTtl, replicas.maxCopies());
    }

    /** Creates a job from {@code body}, or an empty job that waits for its parts. A null {@code id} is generated. */
    public JobStatus submit(String owner, @Nullable String id, JobRequest request, Body body) throws IOException {
        UUID uuid = UUID.randomUUID();
        JobName name = new JobName(owner, id != null ? id : uuid.toString());
        if (request.parts() > 0
                && (body.length() > 0 || (body.length() < 0 && body.stream().read() >= 0))) {
            throw ErrorCode.INVALID_PARAMETER.because(
                    "A job of parts is made without a body. Send the data as its parts.");
        }
        catalog.checkOpen();
        catalog.checkRoom();
        // A full disk must not use up the room that the catalog keeps for deletes.
        replicas.checkRoom(1, request.copies());
        Job job = Job.of(uuid, name, context.clock().latest().truncatedTo(ChronoUnit.MICROS), request);
        if (request.parts() > 0) {
            create(new Command.Create(job, null));
            return new JobStatus(Manifest.of(job), Progress.NONE);
        }
        try (JobLogContext _ = JobLogContext.enter(name.id());
                RunningAttempt attempt = context.attempts().begin(job, 1)) {
            create(new Command.Create(job, attempt.attempt()));
            return upload(attempt, body);
        }
    }

    private void create(Command.Create command) {
        try {
            catalog.commit(command);
        } catch (ProblemException e) {
            Manifest old = catalog.local().find(command.job().name());
            if (e.kind() != ErrorKind.CONFLICT || old == null || !maintenance.maintain(old)) {
                throw e;
            }
            catalog.commit(command);
        }
    }

    public JobStatus addPart(JobName name, int part, Body body) throws IOException {
        Manifest manifest = get(name);
        Job job = manifest.job();
        int parts = job.request().parts();
        if (parts == 0) {
            throw ErrorCode.CONFLICT.because("The job " + name.id() + " was not made with parts=N.");
        }
        if (part < 1 || part > parts) {
            throw ErrorCode.INVALID_PARAMETER.because("The parts of this job are 1 to " + parts + ".");
        }
        maintenance.maintain(manifest);
        try (RunningAttempt attempt = context.attempts().begin(job, part)) {
            if (!manifest.hasAccepted(part)) {
                replicas.checkRoom(1, job.request().copies());
            }
            catalog.commit(attempt.toBegin());
            return upload(attempt, body);
        }
    }

    private JobStatus upload(RunningAttempt attempt, Body body) throws IOException {
        long limit = maxInputSize != null ? maxInputSize : replicas.totalQuota();
        Manifest manifest = new Upload(context, attempt, limit).receive(body);
        compactor.startIfNeeded(manifest);
        return new JobStatus(manifest, Progress.NONE);
    }

    public Manifest get(JobName name) {
        return find(name).orElseThrow(name::notFound);
    }

    public Optional<Manifest> find(JobName name) {
        Manifest manifest = catalog.current().find(name);
        if (manifest != null && context.hasExpired(manifest.job())) {
            // Commit the deletion first, so that a replica with a slower clock cannot show the job again.
            maintenance.maintain(manifest);
            return Optional.empty();
        }
        return Optional.ofNullable(manifest);
    }

    public JobStatus status(JobName name) {
        return withProgress(List.of(get(name))).getFirst();
    }

    /** Up to {@code limit} of an owner's jobs, newest first, starting after {@code after} if that is given. */
    public List<JobStatus> list(String owner, JobTable.@Nullable ListPosition after, long limit) {
        CatalogState state = catalog.current();
        maintenance.expireAll();
        return withProgress(
                state.read(jobs -> jobs.list(owner, after).limit(limit).toList()));
    }

    private List<JobStatus> withProgress(List<Manifest> manifests) {
        List<Attempt> attempts = manifests.stream()
                .flatMap(manifest -> manifest.attempts().values().stream())
                .toList();
        Map<UUID, Progress> progress = new HashMap<>();
        if (!attempts.isEmpty()) {
            progress.putAll(context.attempts().progress());
            progress.putAll(replicas.progressOf(attempts));
        }
        return manifests.stream()
                .map(manifest -> new JobStatus(
                        manifest,
                        manifest.attempts().values().stream()
                                .map(attempt -> progress.getOrDefault(attempt.id(), Progress.NONE))
                                .reduce(Progress.NONE, Progress::plus)))
                .toList();
    }

    /** Deletes the job by its UUID, so that a newer job with the same name is unaffected. */
    public void delete(Manifest manifest) {
        List<StoredRun> runs = manifest.contents().runs();
        if (catalog.commit(new Command.Delete(manifest.job().uuid())).changed()) {
            context.report(JobOutcome.DELETED, manifest.job(), runs.size() + " runs");
        }
        replicas.collectGarbage(runs);
    }

    /** Opens a job's result, waiting while the job is sorting. */
    public JobResult open(JobName name) {
        Manifest manifest = awaitSorted(name);
        if (manifest.state() != JobState.SUCCEEDED) {
            Problem problem = manifest.problem();
            throw ErrorCode.NO_RESULT.because("The job " + name.id()
                    + (problem == null ? " is still receiving its input." : " has failed. " + problem.sentence()));
        }
        return new JobResult(manifest, replicas.open(manifest), catalog.local());
    }

    /** If no compaction is running, runs one on the caller's thread, so that the caller sees any failure. */
    private Manifest awaitSorted(JobName name) {
        Manifest manifest = get(name);
        while (manifest.state() == JobState.SORTING) {
            UUID job = manifest.job().uuid();
            if (manifest.attempts().isEmpty()) {
                compactor.compact(manifest);
            }
            catalog.local().awaitJob(job, now -> now.attempts().isEmpty(), RECHECK);
            manifest = get(name);
        }
        return manifest;
    }

    @Override
    public void close() {
        rounds.close();
        compactor.close();
    }
}
