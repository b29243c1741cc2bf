package dev.sortie.job.execution;

import static java.util.Objects.requireNonNull;

import dev.sortie.job.input.StoredInput;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.StoredRun;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.OnInvalid;
import dev.sortie.record.frame.Frame;
import dev.sortie.record.key.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which {@code job:} inputs share their runs with a job, in place of being read and sorted again. They may if the
 * result is then the same, byte for byte. Use one object for one plan, and offer it the inputs in order.
 */
final class RunSharing {
    private final RunningTask task;
    private final List<StoredRun> taken = new ArrayList<>();
    private int parts;

    RunSharing(RunningTask task) {
        this.task = task;
    }

    /** The job whose result {@code input} is, or null if it is a file. */
    @Nullable
    Manifest jobOf(StoredInput input) {
        return input.source() instanceof ResultSource results ? results.manifestOf(input.file()) : null;
    }

    /**
     * The keys of the job whose result {@code input} is, if it was asked for the same; else null. Inferring their types
     * again might give others, as a sample from the start of a sorted result shows few values.
     */
    @Nullable
    List<SortKey> keysOf(StoredInput input) {
        Manifest source = jobOf(input);
        boolean same = source != null
                && source.job().options().keys().equals(task.options().keys());
        return same ? requireNonNull(requireNonNull(source).layout()).keys() : null;
    }

    /** Takes the runs of {@code source}, which is read as {@code layout}, if they can be shared. */
    boolean take(Manifest source, Layout layout) {
        List<StoredRun> all =
                Stream.concat(taken.stream(), source.contents().runs().stream()).toList();
        boolean fits = all.stream().map(held -> held.run().id()).distinct().count() == all.size()
                && task.context().jobs().canMerge(all)
                // Each input that is shared can add a sort task before it.
                && parts + source.parts() + 1 < Frame.MAX_PARTS - ExecutionSettings.MAX_TASKS;
        boolean durable =
                source.job().request().copies() >= task.job().request().copies();
        // A run counts towards one caller's quota.
        boolean own = source.job().name().owner().equals(task.job().name().owner());
        if (!fits
                || !durable
                || !own
                || !hasSameFrames(source, layout)
                || !holdsOnlyItsResult(source)
                || !hasSameRecords(source, layout)) {
            return false;
        }
        taken.addAll(source.contents().runs());
        parts += source.parts() + 1;
        return true;
    }

    private boolean hasSameFrames(Manifest source, Layout layout) {
        Layout theirs = requireNonNull(source.layout());
        return source.job().keyEncoding().equals(task.job().keyEncoding())
                && layout.shuffle() == null
                && layout.groupOnlyKeys() == 0
                && theirs.groupOnlyKeys() == 0
                && theirs.order().equals(layout.order())
                && takesWords(theirs).equals(takesWords(layout))
                && theirs.uniqueKeys() == layout.uniqueKeys()
                && theirs.recordIsKey() == layout.recordIsKey();
    }

    /** For each key, whether a word among its numbers or times is a value. Under a declared type it is invalid. */
    private static List<Boolean> takesWords(Layout layout) {
        return layout.keys().stream()
                .map(key -> key.inferred() && !key.type().takesAnyText())
                .toList();
    }

    /** Runs also hold what {@code limit} cuts off and what {@code unique} drops. This job must drop the latter too. */
    private boolean holdsOnlyItsResult(Manifest source) {
        return source.job().limitSpec().equals(task.job().limitSpec().unbounded());
    }

    /** Whether reading the result would find the records of the runs in it, and no comment, footer or error. */
    private boolean hasSameRecords(Manifest source, Layout layout) {
        Layout theirs = requireNonNull(source.layout());
        Dialect written = theirs.dialect().format().isJson() ? theirs.dialect().asNdjson() : theirs.dialect();
        boolean hasInvalid = theirs.invalid() == OnInvalid.LAST
                && source.contents().inputStats().invalidRecords() > 0;
        return written.withLineEnd(layout.dialect().lineEnd()).equals(layout.dialect())
                && theirs.header().text().equals(layout.header().text())
                && theirs.header().names().equals(layout.header().names())
                && source.contents().keptLength() == 0
                && (!hasInvalid || layout.invalid() == OnInvalid.LAST);
    }
}
