package dev.sortie.engine;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.merge.LocalRuns;
import dev.sortie.engine.result.Lookup;
import dev.sortie.engine.result.MergedResult;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.storage.FileKind;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.UnsortedLines;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.function.IOConsumer;

/** The runs of a sort, as a job keeps them. Closing deletes them. */
record StoredResult(Engine engine, List<Run> runs, Layout layout, LimitSpec limitSpec) implements AutoCloseable {
    static StoredResult of(Engine engine, String query, String input) throws IOException {
        SortRequest request = TestEngine.request(query);
        try (InputReader reader = engine.admit(TestEngine.body(input), request.options(), new InputPart.Whole());
                ExternalSort sort = new ExternalSort(engine, reader.records(), request.limitSpec(), _ -> {})) {
            Layout layout = reader.records().layout();
            sort.read(0);
            Spiller first = sort.toRuns();
            if (!request.options().needsSecondSort()) {
                return new StoredResult(engine, first.handOver(), layout, request.limitSpec());
            }
            try (LocalRuns open = engine.open(first.runs(), reader.records().reservation());
                    ExternalSort second = SecondSort.of(
                            engine,
                            layout,
                            new MergedResult(open, UnsortedLines.NONE, request.beforeSecondSort())
                                    .page(0, LimitSpec.NO_LIMIT)
                                    .records(),
                            -1,
                            request.afterSecondSort(),
                            () -> {})) {
                return new StoredResult(engine, second.toRuns().handOver(), layout, request.afterSecondSort());
            }
        }
    }

    /** Opens the runs for one request. */
    void read(IOConsumer<MergedResult> reader) throws IOException {
        try (LocalRuns open = engine.open(runs)) {
            reader.accept(new MergedResult(open, UnsortedLines.NONE.under(layout.header()), limitSpec));
        }
    }

    String lookUp(Lookup lookup) throws IOException {
        StringBuilder text = new StringBuilder();
        read(result -> text.append(TestEngine.text(
                result.page(layout, lookup, 0, LimitSpec.NO_LIMIT).whole())));
        return text.toString();
    }

    String lookUp(String... key) throws IOException {
        return lookUp(new Lookup(List.of(key), List.of(), List.of()));
    }

    @Override
    public void close() {
        runs.forEach(run -> engine.storage().delete(FileKind.RUN, run.id()));
    }
}
