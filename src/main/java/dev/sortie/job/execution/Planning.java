package dev.sortie.job.execution;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Engine;
import dev.sortie.engine.InputReader;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.sort.TopN;
import dev.sortie.job.catalog.TaskResult;
import dev.sortie.job.input.Input;
import dev.sortie.job.input.InputOrder;
import dev.sortie.job.input.SplitPlanner;
import dev.sortie.job.input.StoredInput;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.InputFile;
import dev.sortie.job.output.OutputPublisher;
import dev.sortie.job.output.OutputWriter;
import dev.sortie.record.format.Layout;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plan task: infers the layout from the first file with records, and cuts the input into a range for each sort task. */
record Planning(RunningTask task) {
    /** About how much a compressed input grows. It only steers the number of tasks. */
    private static final int EXPANSION = 5;

    /** In a cluster, larger tasks would leave replicas idle while the last ones run, and give one that joins nothing. */
    private static final long MAX_SHARE = 256 << 20;

    TaskResult plan() throws IOException {
        List<InputFile> files = task.execution().files();
        if (files.isEmpty()) {
            return new TaskResult.Planned(task.layout(), null, List.of(), prepare(task.layout()));
        }
        Engine engine = task.context().engine();
        List<StoredInput> all = task.inputs();
        List<StoredInput> filled =
                all.stream().filter(input -> input.length() > 0).toList();
        InputOrder<StoredInput> order =
                InputOrder.of(filled.isEmpty() ? all.subList(0, 1) : filled, () -> engine, task.options());
        List<StoredInput> inputs = order.sources();
        StoredInput first = inputs.getFirst();
        Layout layout;
        boolean compressed;
        try (InputStream stream = first.open();
                InputReader reader = engine.admit(first.body(stream), task.options(), order.firstPart())) {
            layout = reader.records().layout();
            compressed = reader.isCompressed();
        } catch (ProblemException e) {
            throw e.kind().concernsInput() ? e.inFile(first.name()) : e;
        }
        long bytes = inputs.stream().mapToLong(Input::length).sum() * (compressed ? EXPANSION : 1);
        List<Long> bounds = new SplitPlanner(engine, task.options(), layout).cut(inputs, sortTasks(bytes));
        return new TaskResult.Planned(layout, reordered(files, all, inputs), bounds, prepare(layout));
    }

    /** The files in the order of {@code inputs}, followed by the empty ones; null if that changes nothing of note. */
    private static @Nullable List<InputFile> reordered(
            List<InputFile> files, List<StoredInput> all, List<StoredInput> inputs) {
        if (inputs.getFirst().length() == 0
                || inputs.equals(
                        all.stream().filter(input -> input.length() > 0).toList())) {
            return null;
        }
        Map<String, InputFile> byName = new HashMap<>();
        files.forEach(file -> byName.put(file.name(), file));
        Stream<InputFile> empty = files.stream().filter(file -> file.file().size() == 0);
        return Stream.concat(inputs.stream().map(input -> requireNonNull(byName.get(input.name()))), empty)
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

    private Execution.Plan prepare(Layout layout) {
        List<String> foreignDrafts = List.of();
        if (task.job().request().output() != null) {
            OutputWriter.check(task.output(), layout);
            task.destination().checkFree();
            task.check();
            task.destination().prepare();
            foreignDrafts = OutputPublisher.foreignDrafts(task.destination());
        }
        TaskContext context = task.context();
        return new Execution.Plan(foreignDrafts, context.engine().settings().mergeLimit(), context.maxInputSize());
    }
}
