package dev.sortie.job.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sortie.engine.Engine;
import dev.sortie.engine.InputReader;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.reader.BlockReader;
import dev.sortie.record.reader.RecordSource;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts a sequence of files into ranges of about equal size. A cut lies between two files or, probably, two records. */
public record SplitPlanner(Engine engine, ReadOptions options, Layout layout) {
    /** How many bytes before a wanted cut are searched for the end of a record. */
    private static final int WINDOW = 64 << 10;

    private static final int CONCURRENT_READS = 16;

    /** Returns the ascending ends of at most {@code ranges} ranges of {@code [from, to)}, which holds whole files. */
    public List<Long> cut(List<StoredInput> inputs, long from, long to, int ranges) throws IOException {
        long step = Math.max(1, Math.ceilDiv(to - from, ranges));
        SortedSet<Long> cuts = new TreeSet<>();
        for (Split file : Split.of(inputs, from, to)) {
            List<Long> wanted = LongStream.iterate(
                            step - (file.start() - from) % step, at -> at <= file.to(), at -> at + step)
                    .boxed()
                    .toList();
            if (!wanted.isEmpty() && ranges > 1) {
                cutsIn(file, wanted, step).forEach(at -> cuts.add(file.start() + at));
            }
        }
        return Stream.concat(cuts.stream().filter(at -> at > from && at < to), Stream.of(to))
                .toList();
    }

    /** A file that cannot be split, or is small beside a range, is cut at its nearer end. */
    private List<Long> cutsIn(Split file, List<Long> wanted, long step) throws IOException {
        long size = file.to();
        Layout own =
                size < step / 8 || !file.input().seekable() || options.isSequential() ? null : layoutIfSplittable(file);
        if (own == null) {
            return wanted.stream().map(at -> at < size / 2 ? 0 : size).toList();
        }
        long first = own.header().text().length();
        long last = size - RecordSource.minLastRange(options.footerRows());
        long window = Math.min(WINDOW, step);
        return wanted.stream()
                .gather(Gatherers.mapConcurrent(CONCURRENT_READS, at -> {
                    if (at <= first || at > last) {
                        return at <= first ? 0 : size;
                    }
                    return recordEndIn(file.input(), Math.max(first, at - window), at, own.dialect());
                }))
                .toList();
    }

    /** Null also for a file with a bad header. Its task reports that, unless an earlier file has an error. */
    private @Nullable Layout layoutIfSplittable(Split file) throws IOException {
        try (InputStream stream = file.input().open();
                InputReader reader = engine.admit(file.input().body(stream), options, file.part(layout))) {
            return reader.isSplittable() ? reader.records().layout() : null;
        } catch (ProblemException e) {
            if (!e.kind().concernsInput()) {
                throw e;
            }
            return null;
        }
    }

    /** The end of the last record in {@code [from, to)}, if its first line end is outside quotes; 0 if it has none. */
    private static long recordEndIn(StoredInput input, long from, long to, Dialect dialect) {
        try (InputStream stream = input.source().open(input.file(), from, to)) {
            byte[] window = stream.readAllBytes();
            int line = new String(window, ISO_8859_1).indexOf(dialect.terminator()) + 1;
            return line == 0 ? 0 : from + line + BlockReader.wholeRecords(window, line, dialect);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
