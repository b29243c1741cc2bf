package dev.sortie.job.catalog;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Engine;
import dev.sortie.job.catalog.JobTable.ListedRun;
import dev.sortie.job.catalog.JobTable.OpenAttempt;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.StoredRun;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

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
                case Command.MoveCopy move -> moveCopy(move);
            };
        } catch (ProblemException refusal) {
            return new Outcome(false, null, refusal.problem());
        }
    }

    private Outcome create(Command.Create command) {
        JobName name = command.job().name();
        Manifest old = jobs.find(name);
        if (old != null) {
            if (old.state() != JobState.FAILED) {
                throw ErrorCode.JOB_EXISTS.because(
                        "The job " + name.id() + " exists. Delete it, or choose another id.");
            }
            jobs.remove(old);
        }
        Manifest manifest = Manifest.of(command.job()).withAttempt(1, command.attempt());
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
            if (taken || manifest.state() != JobState.SORTING) {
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
        Manifest manifest = jobOf(attempt).accepting(attempt.part(), command.contents());
        manifest = command.layout() == null ? manifest : manifest.withLayout(command.layout());
        SortedData all = manifest.contents();
        Engine.checkInputSize(all.inputBytes(), command.maxInputSize());
        UnsortedLines.checkLength(all.keptLength());
        if (manifest.accepted().size() == manifest.job().request().partCount()) {
            all.inputStats().checkFieldsFound(requireNonNull(manifest.layout()));
            boolean tooMany = StoredRun.byFirstHolder(all.runs()).stream().anyMatch(command.mergeLimit()::isExceededBy);
            manifest = manifest.withState(tooMany ? JobState.SORTING : JobState.SUCCEEDED, null);
        }
        jobs.update(manifest, List.of(), command.contents().runs());
        return Outcome.of(manifest);
    }

    private Outcome compact(Command.Compact command) {
        Manifest before = jobOf(attempt(command.attempt()));
        Set<UUID> merged = new HashSet<>(command.merged());
        List<StoredRun> kept = new ArrayList<>();
        List<StoredRun> removed = new ArrayList<>();
        before.contents().runs().forEach(held -> (merged.contains(held.run().id()) ? removed : kept).add(held));
        Manifest after = before.withContents(before.contents().withRuns(kept).plus(command.added()))
                .withAttempt(Attempt.COMPACTION, null)
                .withState(JobState.SUCCEEDED, null);
        jobs.update(after, removed, command.added().runs());
        return Outcome.of(after);
    }

    private Outcome abandon(Command.Abandon command) {
        OpenAttempt attempt = jobs.attempt(command.attempt());
        if (attempt == null) {
            return Outcome.UNCHANGED;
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
        NavigableSet<Job> failures = jobs.failures(job.name().owner());
        if (failures.size() > FAILURES_KEPT) {
            delete(failures.getLast().uuid());
        }
        return outcome;
    }

    /** Ends all attempts of a process that is gone. */
    void abandonAll(String process) {
        jobs.attempts().stream()
                .map(OpenAttempt::attempt)
                .filter(attempt -> attempt.process().equals(process))
                .sorted(Comparator.comparing(Attempt::id))
                .forEach(attempt -> abandon(Command.Abandon.lost(attempt)));
    }

    private Outcome delete(UUID job) {
        Manifest manifest = jobs.find(job);
        if (manifest == null) {
            return Outcome.UNCHANGED;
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
        StoredRun moved = new StoredRun(listed.held().run(), List.copyOf(holders));
        Manifest before = jobs.get(listed.job().uuid());
        List<StoredRun> runs = new ArrayList<>(before.contents().runs());
        runs.replaceAll(held -> held.run().id().equals(command.run()) ? moved : held);
        Manifest after = before.withContents(before.contents().withRuns(List.copyOf(runs)));
        jobs.update(after, List.of(listed.held()), List.of(moved));
        return Outcome.of(after);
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
