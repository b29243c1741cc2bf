package dev.sortie.job.input;

import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.ExternalSort;
import dev.sortie.engine.InputReader;
import dev.sortie.io.BulkInputStream;
import dev.sortie.io.store.ReadAhead;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.reader.RecordSource;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntConsumer;

/** Reads splits into one sort, in order. A problem that it throws names the file. */
public final class SplitReader {
    private final ExternalSort sort;
    private final EngineSettings settings;
    private final ReadOptions options;
    private final Layout layout;
    private final IntConsumer onRead;
    private long end;
    private long bytes;
    private boolean midFile;

    /** {@code onRead} is told the size of each read from a file, and may throw to stop. */
    public SplitReader(
            ExternalSort sort, EngineSettings settings, ReadOptions options, Layout layout, IntConsumer onRead) {
        this.sort = sort;
        this.settings = settings;
        this.options = options;
        this.layout = layout;
        this.onRead = onRead;
    }

    /** {@code buffer} is for reading ahead; see {@link ReadAhead}. */
    public void read(List<Split> splits, ByteBuffer buffer) throws IOException {
        if (splits.isEmpty()) {
            // All files are empty. A sort gives no result until it has read something.
            sort.readNext(_ -> false, layout, 0);
        }
        List<ReadAhead.Range> ranges = splits.stream()
                .map(split -> split.input().range(split.from(), split.to()))
                .toList();
        try (ReadAhead ahead = new ReadAhead(ranges, buffer)) {
            for (Split split : splits) {
                try (InputStream opened = ahead.next()) {
                    InputStream stream = BulkInputStream.watched(opened, onRead);
                    end = split.start() + (split.isWhole() ? readFile(split, stream) : readRange(split, stream));
                } catch (ProblemException e) {

                    throw e.kind().concernsInput() ? e.inFile(split.input().name()) : e;
                }
            }
        }
    }

    private long readFile(Split split, InputStream stream) throws IOException {
        try (InputReader reader =
                sort.openNext(split.input().body(stream), split.input().options(options), split.part(layout))) {
            sort.readNext(
                    reader.records().blocks(),
                    reader.records().layout(),
                    split.input().number());
            bytes += reader.size();
        }
        return split.to();
    }

    /** Returns the offset in the file at which the range's last whole record ends. */
    private long readRange(Split split, InputStream stream) throws IOException {
        Layout own = layout;
        String comments = "";
        if (split.start() > 0) {
            // A later file has line ends and a header of its own.
            try (InputStream head = split.input().open();
                    InputReader reader = sort.openNext(split.input().body(head), options, split.part(layout))) {
                own = reader.records().layout();
                comments = split.from() == 0 ? reader.commentsInHeader() : "";
            }
        }
        long first = split.from() == 0 ? own.header().text().length() : split.from();
        stream.skipNBytes(first - split.from());
        int maxRecordSize = settings.maxRecordSize();
        RecordSource records = split.endsFile()
                ? new RecordSource(stream, own, options.footerRows(), comments, maxRecordSize)
                : RecordSource.ofRange(stream, own, comments, maxRecordSize);
        midFile = split.from() > 0;
        sort.readNext(
                records, midFile ? own.withoutHeaderLines() : own, split.input().number());
        midFile = false;
        long last = split.endsFile() ? split.to() : first + records.length();
        bytes += last - split.from();
        return last;
    }

    /** Where the last whole record ends, in the sequence of all files' bytes. */
    public long end() {
        return end;
    }

    /** The size of what has been read, after decompression. */
    public long bytes() {
        return bytes;
    }

    /** After a problem: whether its line counts from the start of a split in the middle of a file. */
    public boolean isLineRelative() {
        return midFile;
    }
}
