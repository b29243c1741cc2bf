package dev.sortie.job.execution;

import dev.sortie.engine.Engine;
import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.InputMerge;
import dev.sortie.engine.InputPart;
import dev.sortie.engine.InputReader;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.sort.TopN;
import dev.sortie.job.catalog.TaskResult;
import dev.sortie.job.input.InputOrder;
import dev.sortie.job.input.SplitPlanner;
import dev.sortie.job.input.StoredInput;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.InputFile;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.SharedResult;
import dev.sortie.job.output.OutputPublisher;
import dev.sortie.job.output.OutputWriter;
import dev.sortie.record.codec.Codec;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.key.SortKey;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plan task: infers the layout from the first file with records, and cuts the input into a range for each sort task. */
record Planning(RunningTask task) {

    /** In a cluster, larger tasks would leave replicas idle while the last ones run, and give one that joins nothing. */
    private static final long MAX_SHARE = 256 << 20;

    TaskResult plan() throws IOException {
        List<InputFile> files = task.execution().files();
        if (files.isEmpty()) {
            return new TaskResult.Planned(task.layout(), null, List.of(), prepare(task.layout(), List.of()));
        }
        Engine engine = task.context().engine();
        List<StoredInput> all = task.inputs();
        List<StoredInput> filled =
                all.stream().filter(input -> input.length() > 0).toList();
        InputOrder<StoredInput> order =
                InputOrder.of(filled.isEmpty() ? all.subList(0, 1) : filled, () -> engine, task.options());
        List<StoredInput> inputs = order.sources();
        RunSharing sharing = new RunSharing(task);
        List<SortKey> keys = sharing.keysOf(inputs.getFirst());
        ReadOptions options = keys == null
                ? task.options()
                : task.options().withKeys(keys.stream().map(SortKey::spec).toList());
        Sample sample = sample(inputs.getFirst(), options, order.firstPart());
        Layout layout = keys == null ? sample.layout() : sample.layout().withKeys(keys);

        List<Long> bounds = new ArrayList<>(List.of(0L));
        List<SharedResult> shared = new ArrayList<>();
        long end = 0;
        for (StoredInput input : inputs) {
            Manifest source = input.length() == 0 ? null : sharing.jobOf(input);
            if (source != null
                    && sharing.take(
                            source,
                            end == 0
                                    ? layout
                                    : sample(input, task.options(), new InputPart.Later(layout))
                                            .layout())) {
                cutUpTo(end, bounds, inputs, layout, sample.compressed());
                shared.add(new SharedResult(bounds.size() - 1, source.job().uuid(), source.parts()));
                bounds.add(end + input.length());
            }
            end += input.length();
        }
        cutUpTo(end, bounds, inputs, layout, sample.compressed());
        return new TaskResult.Planned(
                layout, reordered(files, all, inputs), end == 0 ? List.of(0L, 0L) : bounds, prepare(layout, shared));
    }

    /** What the start of an input shows. */
    private record Sample(Layout layout, boolean compressed) {}

    private Sample sample(StoredInput input, ReadOptions options, InputPart part) throws IOException {
        try (InputStream stream = input.open();
                InputReader reader = task.context().engine().admit(input.body(stream), input.options(options), part)) {
            return new Sample(reader.records().layout(), reader.isCompressed());
        } catch (ProblemException e) {
            throw e.kind().concernsInput() ? e.inFile(input.name()) : e;
        }
    }

    /** Adds the ends of the sort tasks for the input between the last bound and {@code end}. */
    private void cutUpTo(long end, List<Long> bounds, List<StoredInput> inputs, Layout layout, boolean compressed)
            throws IOException {
        long from = bounds.getLast();
        if (from < end) {
            int wanted = InputMerge.suits(task.options())
                    ? 1
                    : sortTasks((end - from) * (compressed ? Codec.USUAL_EXPANSION : 1));
            int tasks = Math.clamp(ExecutionSettings.MAX_TASKS + 1L - bounds.size(), 1, wanted);
            bounds.addAll(
                    new SplitPlanner(task.context().engine(), task.options(), layout).cut(inputs, from, end, tasks));
        }
    }

    /** The files in the order of {@code inputs}, followed by the empty ones; null if that changes nothing of note. */
    private static @Nullable List<InputFile> reordered(
            List<InputFile> files, List<StoredInput> all, List<StoredInput> inputs) {
        if (inputs.getFirst().length() == 0
                || inputs.equals(
                        all.stream().filter(input -> input.length() > 0).toList())) {
            return null;
        }

        Stream<InputFile> empty = files.stream().filter(file -> file.file().size() == 0);
        return Stream.concat(inputs.stream().map(input -> files.get(input.number())), empty)
                .toList();
    }

    /** A range should fill the sort buffer once, which takes about 1.5 times the size of its records. */
    private int sortTasks(long bytes) {
        TaskContext context = task.context();
        long memory = context.engine().settings().memory();
        int replicas = context.replicas().getAsInt();
        LimitSpec limitSpec = task.job().limitSpec();
        boolean fits = bytes <= memory / 2 || (limitSpec.limit() <= TopN.MAX_LIMIT && !limitSpec.isUnique());
        long largest = fits ? Math.max(1, bytes) : memory / 2;
        return context.settings().tasksFor(bytes, replicas == 1 ? largest : Math.min(largest, MAX_SHARE), replicas);
    }

    private Execution.Plan prepare(Layout layout, List<SharedResult> shared) {
        List<String> foreignDrafts = List.of();
        if (task.job().request().output() != null) {
            OutputWriter.check(task.output(), layout);
            task.destination().checkFree();
            task.check();
            task.destination().prepare();
            foreignDrafts = OutputPublisher.foreignDrafts(task.destination());
        }
        TaskContext context = task.context();
        EngineSettings settings = context.engine().settings();
        boolean addsToRuns = !shared.isEmpty() && task.job().request().output() == null;
        // A sort that fills its memory writes larger runs, so merging those would gain nothing on sorting anew.
        MergeLimit limit = addsToRuns ? settings.mergeLimit().tiered(settings.memory() / 4) : settings.mergeLimit();
        return new Execution.Plan(foreignDrafts, limit, context.maxInputSize(), shared);
    }
}
