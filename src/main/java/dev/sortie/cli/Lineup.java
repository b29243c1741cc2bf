package dev.sortie.cli;

import dev.sortie.engine.Engine;
import dev.sortie.engine.Input;
import dev.sortie.engine.Intake;
import dev.sortie.engine.Portion;
import dev.sortie.format.Block;
import dev.sortie.format.ReadOptions;
import dev.sortie.problem.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The files of a sort, in the order in which they are read. The first settles the types, which a file without records
 * cannot do. So those that lead go to the back, where they make no difference to the result.
 *
 * @param allEmpty whether there are several files and none has a record; then the longest, which may have a header, is first
 */
record Lineup(List<Source> sources, boolean allEmpty) {
    static Lineup of(List<Source> given, Engine engine, ReadOptions options, Progress progress) {
        if (given.size() == 1) {
            return new Lineup(given, false);
        }
        int empty = (int) given.stream()
                .takeWhile(source -> hasNoRecords(source, engine, options, progress))
                .count();
        List<Source> sources = new ArrayList<>(given);
        sources.subList(0, empty).sort(Comparator.comparingLong(Source::length).reversed());
        Collections.rotate(sources, -empty);
        return new Lineup(sources, empty == given.size());
    }

    /** The files from which the result may take a header or a record. */
    List<Source> contributing() {
        return allEmpty ? sources.subList(0, 1) : sources;
    }

    /** False for what can be read only once. */
    private static boolean hasNoRecords(Source source, Engine engine, ReadOptions options, Progress progress) {
        if (source.length() < 0) {
            return false;
        }
        try (InputStream stream = source.open(progress);
                Intake intake = engine.admit(source.body(stream), options, new Portion.Whole())) {
            Input input = intake.records();
            return !input.blocks().next(new Block(engine.settings().chunkSize(), input.lease()::holdOnHeap));
        } catch (ProblemException _) {
            // The sort meets it again, and knows its line.
            return false;
        } catch (IOException e) {
            throw Failure.in(source.name(), e);
        }
    }
}
