package dev.sortie.job;

import dev.sortie.engine.Body;
import dev.sortie.engine.Engine;
import dev.sortie.engine.Parameters;
import dev.sortie.problem.Category;
import dev.sortie.problem.Problem;
import dev.sortie.problem.ProblemException;
import dev.sortie.watch.LoggedJob;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What callers can do with jobs. Thread-safe. */
public final class Jobs implements AutoCloseable {
    private final Engine engine;
    private final Replicas replicas;
    private final Catalogue catalogue;
    private final Clock clock;
    private final Duration longestTtl;
    private final Upkeep upkeep;

    public Jobs(Engine engine, Replicas replicas, Catalogue catalogue, Clock clock, Duration longestTtl) {
        this.engine = engine;
        this.replicas = replicas;
        this.catalogue = catalogue;
        this.clock = clock;
        this.longestTtl = longestTtl;
        this.upkeep = new Upkeep(replicas, catalogue, clock);
    }

    /** Starts removing expired jobs, and finishing those that a process left undone. */
    public void start() {
        upkeep.start();
    }

    public JobRequest parse(Parameters parameters) {
        return JobRequest.parse(parameters, longestTtl, replicas.size());
    }

    /** Makes a job of a body or, with parts, one that waits for them. An id is made up if none is given. */
    public Manifest submit(String owner, @Nullable String id, JobRequest request, Body body) throws IOException {
        UUID uuid = UUID.randomUUID();
        JobName name = new JobName(owner, id != null ? id : uuid.toString());
        Job job = Job.of(uuid, name, clock.instant().truncatedTo(ChronoUnit.MICROS), request);
        if (request.parts() > 0) {
            if (body.length() > 0 || (body.length() < 0 && body.stream().read() >= 0)) {
                throw Category.BAD_REQUEST.because(
                        "A job of parts is made without a body. Send the data as its parts.");
            }
            engine.storage().checkRoom(1);
            return create(Manifest.of(job));
        }
        try (LoggedJob _ = LoggedJob.enter(name.id());
                Work work = upkeep.begin(job, 1)) {
            create(Manifest.of(job).withAttempt(1, work.attempt()));
            return upload(work, body, id != null);
        }
    }

    private Manifest create(Manifest manifest) {
        JobName name = manifest.job().name();
        if (!tryToPlace(manifest)) {
            upkeep.deleteIf(
                    name,
                    old -> upkeep.hasExpired(old) || upkeep.withoutLostWork(old).state() == JobState.FAILED);
            if (!tryToPlace(manifest)) {
                throw Category.CONFLICT.because("The job " + name.id() + " exists. Delete it, or choose another id.");
            }
        }
        return manifest;
    }

    /** Puts a job under its name, if that is free. */
    private boolean tryToPlace(Manifest manifest) {
        Manifest placed = catalogue.update(manifest.job().name(), current -> current != null ? current : manifest);
        return placed != null && placed.job().equals(manifest.job());
    }

    public Manifest addPart(JobName name, int part, Body body) throws IOException {
        Job job = get(name).job();
        if (job.request().parts() == 0) {
            throw Category.CONFLICT.because("The job " + name.id() + " was not made with parts=N.");
        }
        if (part < 1 || part > job.request().parts()) {
            throw Category.BAD_REQUEST.because(
                    "The parts of this job are 1 to " + job.request().parts() + ".");
        }
        try (Work work = upkeep.begin(job, part)) {
            reserve(work);
            return upload(work, body, true);
        }
    }

    private void reserve(Work work) {
        Job job = work.job();
        JobName name = job.name();
        int part = work.part();
        catalogue.update(name, current -> {
            if (current == null || !current.job().equals(job)) {
                throw name.notFound();
            }
            Manifest manifest = upkeep.withoutLostWork(current);
            if (manifest.accepted().contains(part) || manifest.attempts().containsKey(part)) {
                String state = manifest.accepted().contains(part) ? "has been accepted" : "is being uploaded";
                throw Category.CONFLICT
                        .because("Part " + part + " " + state + " already.")
                        .inPart(part);
            }
            return manifest.withAttempt(part, work.attempt());
        });
    }

    private Manifest upload(Work work, Body body, boolean keepIfFailed) throws IOException {
        Manifest manifest = new Upload(engine, replicas, catalogue, work).receive(body, keepIfFailed);
        upkeep.finishIfSorting(manifest);
        return manifest;
    }

    public Manifest get(JobName name) {
        Manifest manifest = catalogue.find(name);
        if (manifest == null || upkeep.hasExpired(manifest)) {
            throw name.notFound();
        }
        return upToDate(manifest);
    }

    /** An owner's jobs, in no order. */
    public Stream<Manifest> list(String owner) {
        return catalogue.all().stream()
                .filter(manifest -> manifest.job().name().owner().equals(owner) && !upkeep.hasExpired(manifest))
                .map(this::upToDate);
    }

    private Manifest upToDate(Manifest stored) {
        Manifest manifest = upkeep.withoutLostWork(stored);
        for (Attempt attempt : stored.attempts().values()) {
            Work work = upkeep.running(attempt);
            manifest = work == null ? manifest : manifest.withAttempt(work.part(), work.attempt());
        }
        return manifest;
    }

    public void delete(JobName name) {
        get(name);
        upkeep.deleteIf(name, _ -> true);
    }

    /** Opens a job's result, waiting while the job is sorting. */
    public JobResult open(JobName name) {
        Manifest manifest = Polling.until(longestTtl, () -> get(name), found -> found.state() != JobState.SORTING);
        if (manifest.state() != JobState.SUCCEEDED) {
            Problem problem = manifest.problem();
            throw Category.CONFLICT.because("The job " + name.id()
                    + (problem == null ? " is still receiving its input." : " has failed. " + problem.sentence()));
        }
        try {
            return new JobResult(manifest, replicas.open(manifest.contents().runs()), catalogue);
        } catch (ProblemException e) {
            throw get(name).job().equals(manifest.job()) ? e : name.notFound();
        }
    }

    @Override
    public void close() {
        upkeep.close();
    }
}
