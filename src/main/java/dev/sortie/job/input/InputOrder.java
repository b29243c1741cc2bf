package dev.sortie.job.input;

import dev.sortie.engine.Engine;
import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.InputPart;
import dev.sortie.engine.InputReader;
import dev.sortie.engine.RecordInput;
import dev.sortie.record.format.Block;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.reader.KeyExtractor;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/**
 * The order in which the input files are read. Types are inferred from the first file, so leading files without records
 * move to the end, where they add only their comments and footers.
 *
 * @param allEmpty true if there are several files and none has a record. The largest is then read first, as it is the
 *     likeliest to have a header.
 */
public record InputOrder<T extends Input>(List<T> sources, boolean allEmpty) {
    public static <T extends Input> InputOrder<T> of(List<T> given, Supplier<Engine> engines, ReadOptions options) {
        if (given.size() == 1) {
            return new InputOrder<>(given, false);
        }
        Engine engine = engines.get();
        int empty = 0;
        while (empty < given.size() && hasNoRecords(given.get(empty), engine, options)) {
            empty++;
        }
        List<T> sources = new ArrayList<>(given);
        sources.subList(0, empty).sort(Comparator.comparingLong(Input::length).reversed());
        Collections.rotate(sources, -empty);
        return new InputOrder<>(sources, empty == given.size());
    }

    /** The role of the first file, from which the layout is inferred. */
    public InputPart firstPart() {
        return sources.size() == 1 || allEmpty ? new InputPart.Whole() : new InputPart.First();
    }

    /** Returns false for a pipe, since looking would consume its data. */
    private static boolean hasNoRecords(Input source, Engine engine, ReadOptions options) {
        if (source.length() < 0) {
            return false;
        }
        try (InputStream stream = source.open();
                InputReader inputReader =
                        engine.admit(source.body(stream), source.options(options), new InputPart.Whole())) {
            return inputReader.isBlank() || !hasRecord(inputReader.records(), engine.settings());
        } catch (ProblemException e) {
            if (e.kind().isTemporary()) {
                throw e;
            }
            // The sort will hit the same error, and report it with its line number.
            return false;
        } catch (IOException _) {
            return false;
        }
    }

    /** Scans block after block, since a block may hold only comments. */
    private static boolean hasRecord(RecordInput input, EngineSettings settings) throws IOException {
        Block block = new Block(settings.chunkSize(), input.reservation()::reserveHeap);
        KeyExtractor records = new KeyExtractor(input.layout(), settings.maxRecordSize());
        while (input.blocks().next(block)) {
            records.begin(block);
            if (records.next()) {
                return true;
            }
        }
        return false;
    }
}
