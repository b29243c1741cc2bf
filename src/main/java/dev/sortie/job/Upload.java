package dev.sortie.job;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Body;
import dev.sortie.engine.Engine;
import dev.sortie.engine.Intake;
import dev.sortie.engine.Portion;
import dev.sortie.format.Layout;
import dev.sortie.lane.Selection;
import dev.sortie.problem.Category;
import dev.sortie.problem.Problem;
import dev.sortie.problem.ProblemException;
import dev.sortie.watch.JobOutcome;
import java.io.IOException;
import java.time.Duration;

/** Takes one part from its first byte to its commit, or to a failure that leaves nothing of it behind. */
final class Upload {
    private static final Duration WAIT_FOR_PART_ONE = Duration.ofSeconds(30);

    private final Engine engine;
    private final Replicas replicas;
    private final Catalogue catalogue;
    private final Work work;
    private final Job job;
    private final int part;

    /** The work must hold its place in the manifest already. */
    Upload(Engine engine, Replicas replicas, Catalogue catalogue, Work work) {
        this.engine = engine;
        this.replicas = replicas;
        this.catalogue = catalogue;
        this.work = work;
        this.job = work.job();
        this.part = work.part();
    }

    /** A failed job stays, to be seen, if its caller can know its id. */
    Manifest receive(Body body, boolean keepIfFailed) throws IOException {
        Manifest manifest;
        try {
            manifest = sortAndCommit(body);
        } catch (ProblemException e) {
            ProblemException placed = job.request().parts() > 0 ? e.inPart(part) : e;
            abandon(placed.problem(), keepIfFailed);
            throw placed;
        } catch (IOException | RuntimeException | Error e) {
            abandon(
                    Category.UNAVAILABLE
                            .because("The upload broke off. Send it again.")
                            .problem(),
                    keepIfFailed);
            throw e;
        }
        if (manifest.accepted().size() == job.request().partCount()) {
            Contents all = manifest.contents();
            JobOutcome.ACCEPTED.report(
                    job.name().id(), all.tally().records() + " records, " + all.inputBytes() + " bytes");
        }
        return manifest;
    }

    /** A part can be sent again, but a job that came whole fails with its upload. */
    private void abandon(Problem cause, boolean keepIfFailed) {
        if (job.request().parts() > 0) {
            work.end(Upload::reopened);
        } else {
            JobOutcome.FAILED.report(
                    job.name().id(), "status " + cause.category().status());
            work.end(manifest -> keepIfFailed ? manifest.failed(cause) : null);
        }
    }

    private Manifest sortAndCommit(Body body) throws IOException {
        engine.checkInputSize(body.length());
        if (job.selection().equals(Selection.EVERYTHING)) {
            engine.storage()
                    .checkRoom(body.length() / replicas.size() * job.request().copies());
        }
        Portion portion = awaitPortion();
        Body watched = new Body(work.watch(body.stream()), body.length(), body.mediaType());
        Layout layout;
        Contents contents;
        try (Intake intake = engine.admit(watched, job.request().sort().options(), portion)) {
            layout = intake.records().layout();
            // Other parts wait for the layout, and those who watch a long upload like to see it.
            if (portion instanceof Portion.First
                    || (portion instanceof Portion.Whole && intake.records().knownLength() < 0)) {
                work.update(manifest -> manifest.withLayout(layout));
            }
            contents = replicas.sort(intake.records(), job, part - 1, work).withInputBytes(intake.size());
        }
        try {
            return work.update(manifest -> commit(part == 1 ? manifest.withLayout(layout) : manifest, contents));
        } catch (ProblemException e) {
            if (e.category() != Category.UNAVAILABLE && !isAccepted(contents)) {
                replicas.delete(contents.runs());
            }
            throw e;
        }
    }

    /** A commit can fail after it has taken effect, and then its runs must stay. Where a lost replica hides that, a sweep decides. */
    private boolean isAccepted(Contents contents) {
        Manifest manifest = catalogue.find(job.name());
        return manifest != null && manifest.contents().runs().containsAll(contents.runs());
    }

    /** Waits for the layout, unless this part is to settle it. */
    private Portion awaitPortion() {
        if (job.request().parts() == 0) {
            return new Portion.Whole();
        }
        Manifest manifest = Polling.until(
                WAIT_FOR_PART_ONE, () -> work.update(current -> current), found -> part == 1 || found.layout() != null);
        if (part > 1 && manifest.layout() == null) {
            throw Category.CONFLICT.because(
                    "Part 1 settles the layout, and is not under way. Send it, then this part again.");
        }
        Layout settled = manifest.layout();
        if (settled != null) {
            return new Portion.Later(settled);
        }
        return job.request().parts() > 1 ? new Portion.First() : new Portion.Whole();
    }

    private Manifest commit(Manifest manifest, Contents contents) {
        Manifest next = manifest.accepting(part, contents);
        engine.checkInputSize(next.contents().inputBytes());
        if (next.accepted().size() < job.request().partCount()) {
            return next;
        }
        next.contents().tally().checkFieldsFound(requireNonNull(next.layout()));
        return next.withState(replicas.exceedsFanIn(next.contents().runs()) ? JobState.SORTING : JobState.SUCCEEDED);
    }

    /** A layout on which nothing rests is forgotten, so that a mended part 1 can settle it anew. */
    private static Manifest reopened(Manifest manifest) {
        return manifest.accepted().isEmpty() && manifest.attempts().isEmpty() ? manifest.withLayout(null) : manifest;
    }
}
