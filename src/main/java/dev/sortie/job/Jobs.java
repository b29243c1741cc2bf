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
import dev.sortie.job.request.CallerNames;
import dev.sortie.job.request.Parameters;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.JobOutcome;
import dev.sortie.runtime.thread.PeriodicTask;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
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

    /** The answer to a submission: a new job or, if the request was {@code repeated}, the one that it made before. */
    public record Submitted(JobStatus job, boolean repeated) {}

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
    public Submitted submit(String owner, @Nullable String id, JobRequest request, Body body) throws IOException {
        return submit(newJob(owner, id, request), SentBody.of(body));
    }

    /** Submits under an idempotency key. The key stands for an id, and so is remembered for as long as its job. */
    public Submitted submitOnce(String owner, String key, JobRequest request, Body body) throws IOException {
        if (key.isBlank()) {
            throw ErrorCode.MALFORMED_REQUEST.because("The Idempotency-Key is empty.");
        }
        return submit(newJob(owner, DigestUtils.sha256Hex(key).substring(0, 32), request), SentBody.keyed(body));
    }

    private Job newJob(String owner, @Nullable String id, JobRequest request) {
        UUID uuid = UUID.randomUUID();
        return Job.of(uuid, new JobName(owner, id != null ? id : uuid.toString()), context.now(), request);
    }

    private Submitted submit(Job job, SentBody body) throws IOException {
        JobRequest request = job.request();
        body.checkSuits(request);
        // A plain upload is spared the lookup, as the catalog refuses an id that is taken. For the others, the
        // earlier job's input may be gone by now, and its output is in use.
        boolean looksFirst = job.isNamedByCaller()
                && (body.isIdentified() || !request.inputs().isEmpty() || request.output() != null);
        Optional<Manifest> earlier = looksFirst ? findUnfailed(job.name()) : Optional.empty();
        if (earlier.isPresent()) {
            return repeated(earlier.get(), request, body);
        }
        try {
            return new Submitted(
                    JobStatus.of(submissions.submit(
                            job,
                            body,
                            (name, number) -> asInput(name, job.name().owner(), number))),
                    false);
        } catch (ProblemException e) {
            if (!looksFirst || e.kind() != ErrorKind.CONFLICT) {
                throw e;
            }
            // An equal request may have overtaken this one.
            return repeated(findUnfailed(job.name()).orElseThrow(() -> e), request, body);
        }
    }

    /** An upload that was lost with its process has failed, even if the catalog does not say so yet. */
    private Optional<Manifest> findUnfailed(JobName name) {
        return find(name)
                .flatMap(manifest -> maintenance.maintain(manifest) ? find(name) : Optional.of(manifest))
                .filter(manifest -> manifest.state() != JobState.FAILED);
    }

    private Submitted repeated(Manifest earlier, JobRequest request, SentBody body) throws IOException {
        submissions.checkRepeats(earlier, request, body);
        return new Submitted(statusOf(catalog.local().manifestOf(earlier.job())), true);
    }

    /** Under {@code unique}, the file's size is only an upper bound. It is read whole, so nothing depends on that. */
    private InputFile asInput(JobName name, String caller, int number) {
        String path = name.owner().equals(caller) ? name.id() : name.owner() + "/" + name.id();
        try (JobResult result = openSmall(name, caller)) {
            FileInfo file = new FileInfo(
                    path,
                    result.whole().maxLength(),
                    result.manifest().job().uuid().toString());
            return new InputFile(
                    InputFile.JOB, file, result.layout().dialect().format().mediaType(), number);
        } catch (ProblemException e) {
            boolean missing = e.kind() == ErrorKind.NOT_FOUND;
            throw missing
                    ? ErrorCode.INPUT_NOT_FOUND.because(e.problem().detail()).inFile(InputFile.JOB + path)
                    : e;
        }
    }

    /** Adds a part, unless it has been accepted with the same digest. */
    public JobStatus addPart(JobName name, int part, Body body) throws IOException {
        return JobStatus.of(submissions.addPart(get(name), part, SentBody.of(body)));
    }

    public Manifest get(JobName name) {
        return find(name).orElseThrow(name::notFound);
    }

    /** A job that {@code caller} may read. To any other caller, it does not exist. */
    public Manifest getForReading(JobName name, String caller) {
        return find(name).filter(manifest -> mayRead(manifest, caller)).orElseThrow(name::notFound);
    }

    /** A job that {@code caller} may change or delete. */
    public Manifest getForWriting(JobName name, String caller) {
        Manifest manifest = getForReading(name, caller);
        if (!name.owner().equals(caller)) {
            throw ErrorCode.FORBIDDEN.because(
                    "The job " + name.id() + " is shared for reading. Only its owner may change or delete it.");
        }
        return manifest;
    }

    private static boolean mayRead(Manifest manifest, String caller) {
        Job job = manifest.job();
        return job.name().owner().equals(caller)
                || CallerNames.includes(job.request().readers(), caller);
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
    public JobStatus status(JobName name, String caller, Duration wait) {
        long deadline = System.nanoTime() + wait.toNanos();
        Manifest manifest = getForReading(name, caller);
        for (long left;
                !manifest.state().isFinal() && !replicas.isStopping() && (left = deadline - System.nanoTime()) > 0; ) {
            Duration step = Duration.ofNanos(Math.min(left, JobMaintenance.ROUND.toNanos()));
            // The leader would start a compaction too, but only in its next round.
            compactor.startIfNeeded(manifest);
            boolean compacts = manifest.needsCompaction();
            catalog.local()
                    .awaitJob(
                            manifest.job().uuid(),
                            now -> now.state().isFinal() || now.needsCompaction() != compacts,
                            step);
            // By now the name may belong to another job, with other readers.
            manifest = getForReading(name, caller);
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

    /**
     * Up to {@code limit} of an owner's jobs that {@code caller} may read, newest first, starting after {@code after} and in
     * {@code wanted} if given.
     */
    public List<JobStatus> list(
            String owner, String caller, JobTable.@Nullable ListPosition after, @Nullable JobState wanted, long limit) {
        CatalogState state = catalog.current();
        maintenance.expireAll();
        // Only its progress tells whether a job that the catalog has as sorting is writing already. Such jobs are few.
        boolean needsProgress = wanted == JobState.SORTING || wanted == JobState.WRITING;
        List<Manifest> candidates = state.read(jobs -> jobs.list(owner, after)
                .filter(job -> mayRead(job, caller))
                .filter(job ->
                        wanted == null || job.state() == wanted || (needsProgress && job.state() == JobState.SORTING))
                .limit(needsProgress ? Long.MAX_VALUE : limit)
                .toList());
        return withProgress(candidates).stream()
                .filter(job -> wanted == null || job.state() == wanted)
                .limit(limit)
                .toList();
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
    public JobResult open(JobName name, String caller) {
        return context.open(succeeded(name, caller));
    }

    /** Like {@link #open}, for reading a few records. It does not queue behind large requests. */
    public JobResult openSmall(JobName name, String caller) {
        return context.openSmall(succeeded(name, caller));
    }

    private Manifest succeeded(JobName name, String caller) {
        Manifest manifest = awaitSorted(name, caller);
        OutputSpec output = manifest.job().request().output();
        if (output != null && manifest.state() != JobState.FAILED) {
            throw ErrorCode.NO_RESULT.because(
                    "The job " + name.id() + " keeps no result, as it writes to " + output.path() + ".");
        }
        if (manifest.isExecuting()) {
            throw ErrorCode.NO_RESULT.because("The job " + name.id() + " is still " + manifest.state()
                    + ". GET /v1/jobs/" + name.id() + "?wait=60s"
                    + (name.owner().equals(caller) ? "" : "&owner=" + name.owner()) + " waits for it.");
        }
        if (manifest.state() != JobState.SUCCEEDED) {
            Problem problem = manifest.problem();
            throw ErrorCode.NO_RESULT.because("The job " + name.id()
                    + (problem == null ? " is still receiving its input." : " has failed. " + problem.sentence()));
        }
        return manifest;
    }

    /** If no compaction is running, runs one on the caller's thread, so that the caller sees any failure. */
    private Manifest awaitSorted(JobName name, String caller) {
        Manifest manifest = getForReading(name, caller);
        while (manifest.needsCompaction() && manifest.job().request().output() == null) {
            UUID job = manifest.job().uuid();
            if (manifest.attempts().isEmpty()) {
                compactor.compact(manifest);
            }
            catalog.local().awaitJob(job, now -> now.attempts().isEmpty(), RECHECK);
            manifest = getForReading(name, caller);
        }
        return manifest;
    }

    @Override
    public void close() {
        rounds.close();
        compactor.close();
    }
}
