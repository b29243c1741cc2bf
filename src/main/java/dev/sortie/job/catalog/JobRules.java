package dev.sortie.job.catalog;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Engine;
import dev.sortie.job.catalog.JobTable.ListedRun;
import dev.sortie.job.catalog.JobTable.OpenAttempt;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.OutputSpec;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.model.TaskId;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Applies commands to the jobs. A rule rejects a command by throwing, always before it has changed anything. */
record JobRules(JobTable jobs) {
    /** A failed job takes no disk, so the quota does not limit their number. */
    private static final int FAILURES_KEPT = 1000;

    Outcome apply(Command.OnJob command) {
        try {
            return switch (command) {
                case Command.Create create -> create(create);
                case Command.Begin begin -> begin(begin);
                case Command.Settle settle ->
                    update(jobOf(attempt(settle.attempt())).withLayout(settle.layout()));
                case Command.Accept accept -> accept(accept);
                case Command.Compact compact -> compact(compact);
                case Command.Abandon abandon -> abandon(abandon);
                case Command.Delete delete -> delete(delete.job());
                case Command.Expire expire -> expire(expire);
                case Command.MoveCopy move -> moveCopy(move);
                case Command.SetTtl change -> setTtl(change);
                case Command.StartJob start -> new TaskRules(jobs).start(start.job());
                case Command.BeginTask begin -> new TaskRules(jobs).begin(begin);
                case Command.FinishTask finish -> finishTask(finish);
                case Command.DropRuns drop -> new TaskRules(jobs).dropRuns(drop);
            };
        } catch (ProblemException refusal) {
            return new Outcome(false, null, refusal.problem());
        }
    }

    private Outcome create(Command.Create command) {
        JobName name = command.job().name();
        Manifest old = jobs.find(name);
        if (old != null && old.state() != JobState.FAILED) {
            throw ErrorCode.JOB_EXISTS.because("The job " + name.id() + " exists. Delete it, or choose another id.");
        }
        OutputSpec output = command.job().request().output();
        if (output != null && jobs.outputsInUse().anyMatch(output.path()::overlaps)) {
            throw ErrorCode.OUTPUT_EXISTS
                    .because("Another job is writing to this output, or within or around it. Choose another.")
                    .inFile(output.path().toString());
        }
        if (old != null) {
            jobs.remove(old);
        }
        Manifest manifest = command.manifest();
        jobs.add(manifest);
        return Outcome.of(manifest);
    }

    private Outcome begin(Command.Begin command) {
        Manifest manifest = jobs.find(command.job());
        if (manifest == null) {
            throw command.name().notFound();
        }
        int part = command.part();
        boolean taken = manifest.attempts().containsKey(part);
        if (part == Attempt.COMPACTION) {
            if (taken || !manifest.needsCompaction()) {
                return Outcome.UNCHANGED;
            }
        } else if (taken || manifest.hasAccepted(part)) {
            throw ErrorCode.PART_EXISTS
                    .because("Part " + part + (taken ? " is being uploaded" : " has been accepted") + " already.")
                    .inPart(part);
        }
        return update(manifest.withAttempt(part, command.attempt()));
    }

    private Outcome accept(Command.Accept command) {
        OpenAttempt attempt = attempt(command.attempt());
        Manifest manifest = jobOf(attempt).accepting(attempt.part(), command.contents(), command.digest());
        manifest = command.layout() == null ? manifest : manifest.withLayout(command.layout());
        boolean complete =
                manifest.accepted().size() == manifest.job().request().partCount();
        checkContents(manifest, command.maxInputSize(), complete);
        if (complete) {
            boolean compacts = manifest.contents().exceeds(command.mergeLimit()) || manifest.awaitsSecondSort();
            manifest = compacts ? manifest.withState(JobState.SORTING, null) : sorted(manifest, command.time());
        }
        jobs.update(manifest, List.of(), command.contents().runs());
        return Outcome.of(manifest);
    }

    /** Throws for what only the sum of a job's parts or tasks shows. */
    static void checkContents(Manifest manifest, long maxInputSize, boolean complete) {
        SortedData all = manifest.contents();
        Engine.checkInputSize(all.inputBytes(), maxInputSize);
        UnsortedLines.checkLength(all.keptLength());
        if (complete) {
            all.inputStats().checkFieldsFound(requireNonNull(manifest.layout()));
        }
    }

    /** A job whose runs can be read has succeeded, unless it has yet to write its output. */
    private static Manifest sorted(Manifest manifest, @Nullable Instant time) {
        return manifest.job().request().output() == null
                ? manifest.succeeded(time)
                : manifest.withState(JobState.QUEUED, null).withExecution(Execution.queued(List.of()));
    }

    private Outcome finishTask(Command.FinishTask command) {
        OpenAttempt attempt = attempt(command.attempt());
        TaskId task = requireNonNull(TaskId.ofPart(attempt.part()));
        return new TaskRules(jobs).finish(jobOf(attempt), task, command.result());
    }

    private Outcome setTtl(Command.SetTtl command) {
        Manifest manifest = Optional.ofNullable(jobs.find(command.job())).orElseThrow(command.name()::notFound);
        return update(manifest.withJob(manifest.job().withTtl(command.ttl())));
    }

    private Outcome compact(Command.Compact command) {
        Manifest before = jobOf(attempt(command.attempt()));
        Set<UUID> merged = new HashSet<>(command.merged());
        List<StoredRun> kept = new ArrayList<>();
        List<StoredRun> removed = new ArrayList<>();
        before.contents().runs().forEach(held -> (merged.contains(held.run().id()) ? removed : kept).add(held));
        Manifest compacted =
                before.withContents(before.contents().withRuns(kept).plus(command.added()));
        Manifest idle = compacted.withAttempt(Attempt.COMPACTION, null);
        boolean goesOn = before.awaitsSecondSort() && !Boolean.TRUE.equals(command.sortedAgain());
        Manifest after = goesOn ? idle.withState(JobState.SORTING, null) : sorted(idle, command.time());
        jobs.update(after, removed, command.added().runs());
        return Outcome.of(after);
    }

    private Outcome abandon(Command.Abandon command) {
        OpenAttempt attempt = jobs.attempt(command.attempt());
        if (attempt == null) {
            return Outcome.UNCHANGED;
        }
        TaskId task = TaskId.ofPart(attempt.part());
        if (task != null) {
            return new TaskRules(jobs).abandon(jobOf(attempt), task, command.cause());
        }
        Job job = attempt.job();
        Manifest manifest = jobOf(attempt).withAttempt(attempt.part(), null);
        if (attempt.part() == Attempt.COMPACTION) {
            return update(manifest.withState(JobState.SORTING, command.cause()));
        }
        if (job.request().parts() > 0) {
            // Forget an unused layout, so that a corrected part can infer it again. An accepted empty part after this
            // one counts as a use: if all other parts were empty, none would be left to infer a layout.
            boolean unused = manifest.attempts().isEmpty()
                    && manifest.contents().inputBytes() == 0
                    && manifest.accepted().stream().allMatch(part -> part < attempt.part());
            return update(unused ? manifest.withLayout(null) : manifest);
        }
        if (!job.isNamedByCaller()) {
            return delete(job.uuid());
        }
        Outcome outcome = update(manifest.withState(JobState.FAILED, command.cause()));
        limitFailures(jobs, job);
        return outcome;
    }

    /** Removes the oldest failed job of the owner of {@code job}, if there are too many. */
    static void limitFailures(JobTable jobs, Job job) {
        NavigableSet<Job> failures = jobs.failures(job.name().owner());
        if (failures.size() > FAILURES_KEPT) {
            jobs.remove(jobs.get(failures.getLast().uuid()));
        }
    }

    /** Ends all attempts of a process that is gone. */
    void abandonAll(String process) {
        jobs.attempts().stream()
                .map(OpenAttempt::attempt)
                .filter(attempt -> attempt.process().equals(process))
                .sorted(Comparator.comparing(Attempt::id))
                .forEach(attempt -> abandon(Command.Abandon.lost(attempt)));
    }

    private Outcome expire(Command.Expire command) {
        Manifest manifest = jobs.find(command.job());
        return manifest == null || manifest.job().expiresAt().isAfter(command.time())
                ? Outcome.UNCHANGED
                : delete(command.job());
    }

    private Outcome delete(UUID job) {
        Manifest manifest = jobs.find(job);
        if (manifest == null) {
            return Outcome.UNCHANGED;
        }
        if (manifest.isExecuting()
                && manifest.state() != JobState.QUEUED
                && manifest.job().request().output() != null) {
            return new TaskRules(jobs).delete(manifest);
        }
        jobs.remove(manifest);
        return Outcome.CHANGED;
    }

    private Outcome moveCopy(Command.MoveCopy command) {
        ListedRun listed = jobs.run(command.run());
        if (listed == null || listed.held().holders().contains(command.to())) {
            return Outcome.UNCHANGED;
        }
        List<String> holders = new ArrayList<>(listed.held().holders());
        if (command.from() != null
                ? !holders.remove(command.from())
                : holders.size() >= listed.job().request().copies()) {
            return Outcome.UNCHANGED;
        }
        holders.add(command.to());
        for (ListedRun listing : jobs.listingsOf(command.run())) {
            StoredRun moved = new StoredRun(listing.held().run(), List.copyOf(holders));
            Manifest before = jobs.get(listing.job().uuid());
            List<StoredRun> runs = new ArrayList<>(before.contents().runs());
            runs.replaceAll(held -> held.run().id().equals(command.run()) ? moved : held);
            Manifest after = before.withContents(before.contents().withRuns(List.copyOf(runs)));
            jobs.update(after, List.of(listing.held()), List.of(moved));
        }
        return Outcome.CHANGED;
    }

    private OpenAttempt attempt(UUID id) {
        return Optional.ofNullable(jobs.attempt(id)).orElseThrow(Catalog::attemptEnded);
    }

    private Manifest jobOf(OpenAttempt attempt) {
        return jobs.get(attempt.job().uuid());
    }

    private Outcome update(Manifest manifest) {
        jobs.update(manifest, List.of(), List.of());
        return Outcome.of(manifest);
    }
}
