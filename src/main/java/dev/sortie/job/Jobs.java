package dev.sortie.job;

import dev.sortie.engine.Body;
import dev.sortie.io.store.FileInfo;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.JobTable;
import dev.sortie.job.catalog.Registration;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.InputFile;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.OutputSpec;
import dev.sortie.job.model.Progress;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.request.Parameters;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.JobOutcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The operations on jobs: submit, add a part, list, read and delete. Thread-safe. */
public final class Jobs implements AutoCloseable {
    /** How often a caller who waits for a compaction makes sure that there is still a majority. */
    private static final Duration RECHECK = Duration.ofSeconds(10);

    private final JobContext context;
    private final Catalog catalog;
    private final Replicas replicas;
    private final JobRequest.Ttl ttl;
    private final Submissions submissions;
    private final RunCompactor compactor;
    private final JobMaintenance maintenance;
    private final PeriodicTask rounds = new PeriodicTask();

    /** Without a {@code maxInputSize}, a job may be as large as all disk quotas together. */
    public Jobs(JobContext context, JobRequest.Ttl ttl, @Nullable Long maxInputSize) {
        this.context = context;
        this.catalog = context.catalog();
        this.replicas = context.replicas();
        this.ttl = ttl;
        this.compactor = new RunCompactor(context);
        this.maintenance = new JobMaintenance(context, compactor);
        this.submissions = new Submissions(context, maintenance, compactor, maxInputSize);
    }

    /** Starts removing expired jobs, and finishing those that a process left undone. */
    public void start() {
        rounds.start("maintenance", JobMaintenance.ROUND, maintenance::round);
    }

    public JobRequest parse(Parameters parameters) {
        return JobRequest.parse(parameters, ttl, replicas.maxCopies());
    }

    /** The {@code ttl} that a request must give. */
    public Duration parseTtl(Parameters parameters) {
        return ttl.parse(parameters)
                .orElseThrow(() -> ErrorCode.INVALID_PARAMETER.because("Give the new ttl, as in ttl=7d."));
    }

    /** Creates a job from {@code body} or its {@code input}, or one that waits for parts. A null {@code id} is generated. */
    public JobStatus submit(String owner, @Nullable String id, JobRequest request, Body body) throws IOException {
        UUID uuid = UUID.randomUUID();
        JobName name = new JobName(owner, id != null ? id : uuid.toString());
        return JobStatus.of(submissions.submit(Job.of(uuid, name, context.now(), request), body, this::asInput));
    }

    private InputFile asInput(JobName name) {
        try (JobResult result = open(name)) {
            FileInfo file = new FileInfo(
                    name.id(),
                    result.whole().length(),
                    result.manifest().job().uuid().toString());
            return new InputFile(
                    InputFile.JOB, file, result.layout().dialect().format().mediaType());
        } catch (ProblemException e) {
            boolean missing = e.kind() == ErrorKind.NOT_FOUND;
            throw missing
                    ? ErrorCode.INPUT_NOT_FOUND.because(e.problem().detail()).inFile(InputFile.JOB + name.id())
                    : e;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * The job that an earlier, equal request has made, unless that has failed or its upload is still under way.
     *
     * @param digest that of the request's body. Without one, a body counts as equal only if the caller {@code vouches}.
     */
    public Optional<JobStatus> findRepeated(
            JobName name, JobRequest request, @Nullable String digest, boolean vouches) {
        boolean hasBody = request.parts() == 0 && request.inputs().isEmpty();
        if (digest == null && !vouches && request.inputs().isEmpty()) {
            return Optional.empty();
        }
        return find(name)
                .filter(manifest -> manifest.state() != JobState.FAILED
                        && manifest.job().request().parameters().equals(request.parameters()))
                .filter(manifest -> !hasBody
                        || (manifest.hasAccepted(1)
                                && Objects.equals(digest, manifest.digests().get(1))))
                .map(this::statusOf);
    }

    /** Adds a part. One that has been accepted with the same digest is not read again. */
    public JobStatus addPart(JobName name, int part, Body body) throws IOException {
        return JobStatus.of(submissions.addPart(get(name), part, body));
    }

    public Manifest get(JobName name) {
        return find(name).orElseThrow(name::notFound);
    }

    public Optional<Manifest> find(JobName name) {
        Manifest manifest = catalog.current().find(name);
        if (manifest != null && manifest.isDeleted()) {
            return Optional.empty();
        }
        if (manifest != null && context.hasExpired(manifest.job())) {
            // Commit the deletion first, so that a replica with a slower clock cannot show the job again.
            maintenance.maintain(manifest);
            return Optional.empty();
        }
        return Optional.ofNullable(manifest);
    }

    /** A job's status once it has ended, or after {@code wait}. A replica that is stopping answers sooner. */
    public JobStatus status(JobName name, Duration wait) {
        long deadline = System.nanoTime() + wait.toNanos();
        Manifest manifest = get(name);
        for (long left;
                !manifest.state().isFinal() && !replicas.isStopping() && (left = deadline - System.nanoTime()) > 0; ) {
            Duration step = Duration.ofNanos(Math.min(left, JobMaintenance.ROUND.toNanos()));
            catalog.local().awaitJob(manifest.job().uuid(), now -> now.state().isFinal(), step);
            manifest = get(name);
        }
        return statusOf(manifest);
    }

    private JobStatus statusOf(Manifest manifest) {
        return withProgress(List.of(manifest)).getFirst();
    }

    /** Changes a job's ttl, which still counts from its creation or its success. */
    public JobStatus setTtl(Manifest manifest, Duration newTtl) {
        Job job = manifest.job();
        catalog.commit(new Command.SetTtl(job.name(), job.uuid(), newTtl));
        return statusOf(manifest.withJob(job.withTtl(newTtl)));
    }

    /** Up to {@code limit} of an owner's jobs, newest first, starting after {@code after} and in {@code wanted} if given. */
    public List<JobStatus> list(
            String owner, JobTable.@Nullable ListPosition after, @Nullable JobState wanted, long limit) {
        CatalogState state = catalog.current();
        maintenance.expireAll();
        return withProgress(state.read(jobs -> jobs.list(owner, after)
                .filter(job -> wanted == null || job.state() == wanted)
                .limit(limit)
                .toList()));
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
        Map<String, String> names = catalog.local().replicas().stream()
                .collect(Collectors.toMap(Registration::process, Registration::name));
        return manifests.stream()
                .map(manifest -> new JobStatus(
                        manifest,
                        manifest.attempts().values().stream()
                                .map(attempt -> progress.getOrDefault(attempt.id(), Progress.NONE))
                                .reduce(Progress.NONE, Progress::plus),
                        names))
                .toList();
    }

    /** Deletes the job by its UUID, so that a newer job with the same name is unaffected. Its output stays. */
    public void delete(Manifest manifest) {
        List<StoredRun> runs = manifest.contents().runs();
        if (catalog.commit(new Command.Delete(manifest.job().uuid())).changed()) {
            context.report(JobOutcome.DELETED, manifest.job(), runs.size() + " runs");
        }
        context.awaitCleanup(manifest.job());
        replicas.collectGarbage(runs);
    }

    /** Opens a job's result, waiting while its runs are compacted. */
    public JobResult open(JobName name) {
        Manifest manifest = awaitSorted(name);
        OutputSpec output = manifest.job().request().output();
        if (output != null && manifest.state() != JobState.FAILED) {
            throw ErrorCode.NO_RESULT.because(
                    "The job " + name.id() + " keeps no result, as it writes to " + output.path() + ".");
        }
        if (manifest.isExecuting()) {
            throw ErrorCode.NO_RESULT.because(
                    "The job " + name.id() + " is still " + manifest.state() + ". Wait for it with wait=60s.");
        }
        if (manifest.state() != JobState.SUCCEEDED) {
            Problem problem = manifest.problem();
            throw ErrorCode.NO_RESULT.because("The job " + name.id()
                    + (problem == null ? " is still receiving its input." : " has failed. " + problem.sentence()));
        }
        return context.open(manifest);
    }

    /** If no compaction is running, runs one on the caller's thread, so that the caller sees any failure. */
    private Manifest awaitSorted(JobName name) {
        Manifest manifest = get(name);
        while (manifest.needsCompaction() && manifest.job().request().output() == null) {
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
