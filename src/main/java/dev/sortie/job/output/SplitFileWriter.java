package dev.sortie.job.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.sortie.job.model.OutputRange;
import dev.sortie.job.model.OutputSpec;
import dev.sortie.job.model.WrittenFile;
import dev.sortie.record.format.Block;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes sorted frames as files, and begins a new one at each limit and each new partition. */
final class SplitFileWriter implements FrameSink, AutoCloseable {
    /** A longer value is left out of the manifest, which every replica holds in memory until the job ends. */
    private static final int MAX_KEY_TEXT = 256;

    private final Layout layout;
    private final OutputSpec spec;
    private final UnsortedLines unsorted;
    private final FileLimits limits;
    private final @Nullable Partitioner partitioner;
    private final @Nullable String firstDirectory;
    private final KeyValues values;
    private final Function<String, OutputFile> opener;
    private final NativeBuffer buffer;
    private final List<WrittenFile> written = new ArrayList<>();
    private int number;
    private int partitions;
    private int buffered;
    private Partitioner.@Nullable Partition partition;

    private @Nullable OutputFile file;
    private long records;
    private long bytes;
    private List<@Nullable String> first = List.of();
    private @Nullable Block last;

    /** {@code opener} begins the file of a name. This object takes {@code buffer} over, to collect records in. */
    SplitFileWriter(
            Layout layout,
            OutputSpec spec,
            UnsortedLines unsorted,
            OutputRange range,
            Function<String, OutputFile> opener,
            NativeBuffer buffer) {
        this.layout = layout;
        this.spec = spec;
        this.unsorted = unsorted;
        this.limits = FileLimits.of(spec, unsorted);
        this.partitioner = spec.splitBy() == null ? null : new Partitioner(layout, spec.splitBy());
        this.values = new KeyValues(layout);
        this.number = range.firstFile();
        this.firstDirectory = range.directory();
        this.opener = opener;
        this.buffer = buffer;
    }

    @Override
    public void write(NativeBuffer region, long from, int length) throws IOException {
        long previous = -1;
        for (long frame = from, end = from + length; frame < end; frame += Frame.size(region, frame)) {
            int size = Frame.recordLength(region, frame);
            boolean inPartition = partition != null && partition.contains(region, frame);
            if (!inPartition || records == limits.records() || size > limits.bytes() - bytes) {
                last = previous < 0 ? last : values.recordOf(region, previous);
                endFile();
                partition = inPartition ? partition : nextPartition(region, frame);
                beginFile(requireNonNull(partition).directory());
                first = textsOf(values.recordOf(region, frame));
            }
            append(region, frame + Frame.recordOffset(region, frame), size);
            previous = frame;
        }
        last = previous < 0 ? last : values.recordOf(region, previous);
    }

    /** A range may start within a partition, at a value that sorts as equal to its first but is spelled differently. */
    private Partitioner.Partition nextPartition(NativeBuffer region, long frame) {
        FileLimits.checkPartitions(++partitions);
        Partitioner.Partition next =
                partitioner == null ? Partitioner.Partition.ALL : partitioner.startingAt(region, frame);
        return partitions == 1 && firstDirectory != null ? new Partitioner.Partition(firstDirectory, next.end()) : next;
    }

    /** Only the first file has the comments that were gathered from the input. */
    private void beginFile(String directory) throws IOException {
        FileLimits.checkFiles(number + 1L);
        file = opener.apply(
                spec.path().isDirectory()
                        ? directory + spec.fileName(number, layout.dialect().format())
                        : "");
        file.write(
                ISO_8859_1.encode(number == 0 ? unsorted.top() : layout.header().text()));
        number++;
        records = 0;
        bytes = 0;
    }

    private void append(NativeBuffer region, long record, int size) throws IOException {
        if (size > buffer.size() - buffered) {
            flush();
        }
        if (size > buffer.size()) {
            requireNonNull(file).write(region.view(record, size));
        } else {
            buffer.put(buffered, region, record, size);
            buffered += size;
        }
        records++;
        bytes += size;
    }

    private void flush() throws IOException {
        requireNonNull(file).write(buffer.view(0, buffered));
        buffered = 0;
    }

    private void endFile() throws IOException {
        if (file != null) {
            flush();
            try (OutputFile ended = file) {
                file = null;
                written.add(ended.finish(records, first, records == 0 ? List.of() : textsOf(last)));
            }
        }
    }

    private List<@Nullable String> textsOf(@Nullable Block record) {
        List<@Nullable String> texts = layout.shuffle() == null ? values.textsOf(record) : List.of();
        return texts.stream().anyMatch(text -> text != null && text.length() > MAX_KEY_TEXT) ? List.of() : texts;
    }

    /** Ends the last file, with the footer if {@code endsResult}. A result without records has one file all the same. */
    List<WrittenFile> finish(boolean endsResult) throws IOException {
        if (file == null) {
            beginFile("");
        }
        if (endsResult) {
            flush();
            requireNonNull(file).write(ByteBuffer.wrap(unsorted.footerBytes()));
        }
        endFile();
        return written;
    }

    @Override
    public void close() {
        try (buffer) {
            if (file != null) {
                file.close();
            }
        }
    }
}
