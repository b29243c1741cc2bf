package dev.sortie.job.output;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.result.Result;
import dev.sortie.engine.result.SortedRecords;
import dev.sortie.io.store.Destination;
import dev.sortie.io.store.Draft;
import dev.sortie.io.store.DraftWriter;
import dev.sortie.io.store.StagedFile;
import dev.sortie.job.model.OutputRange;
import dev.sortie.job.model.OutputSpec;
import dev.sortie.job.model.SplitBy;
import dev.sortie.job.model.WrittenFile;
import dev.sortie.record.codec.Compression;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Extension;
import dev.sortie.record.format.Layout;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.key.TimeType;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a result, or a range of it, as drafts. Closing it discards those that it has created, unless they are kept. */
public final class OutputWriter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OutputWriter.class);

    private final Destination destination;
    private final OutputSpec spec;
    private final Layout layout;
    private final EngineSettings settings;
    private final IntConsumer onWrite;
    private final List<Draft> created = new ArrayList<>();

    /** {@code onWrite} is told the size of each write to the store, and may throw to stop. */
    public OutputWriter(
            Destination destination, OutputSpec spec, Layout layout, EngineSettings settings, IntConsumer onWrite) {
        this.destination = destination;
        this.spec = spec;
        this.layout = layout;
        this.settings = settings;
        this.onWrite = onWrite;
    }

    /** Refuses a name or a {@code split-by} that does not fit the format and the key types, which may be inferred. */
    public static void check(OutputSpec spec, Layout layout) {
        Dialect dialect = layout.dialect();
        String objection = Extension.of(spec.path().path())
                .objectionToFormat(dialect.format().toString(), dialect.delimiter());
        if (objection != null) {
            throw ErrorCode.INVALID_INPUT.because(objection);
        }
        SortKey key = layout.orderKeys().getFirst();
        if (spec.splitBy() != null && spec.splitBy() != SplitBy.VALUE && !TimeType.isInstant(key.type())) {
            throw ErrorCode.INVALID_INPUT
                    .because("split-by=" + key.spec().field() + ":" + spec.splitBy()
                            + " needs times with a year, but the key is read as " + key.type()
                            + ". Give its type in by, or split by its values.")
                    .forKey(key.spec().field().toString());
        }
    }

    /**
     * Writes the records of {@code range} as whole files.
     *
     * @param maxBytes about the most that the records take, from which the size of an upload's parts follows
     */
    public List<WrittenFile> write(SortedRecords records, OutputRange range, long maxBytes, TransferBuffer transfer)
            throws IOException {
        MemoryReservation reservation = records.reservation();
        int partSize = transfer.partSize(
                Math.min(spec.splitSize(), maxBytes + records.unsorted().length()));
        Compression compression = new Compression(spec.codec(), settings.threads());
        Function<String, OutputFile> opener = name -> {
            Draft draft = create(name);
            DraftWriter writer = destination.write(draft, 0, partSize, transfer.bytes());
            return new OutputFile(draft, writer, compression, reservation, onWrite);
        };
        Result.Extent extent = records.extent();
        LongSupplier count = records.count();
        if (count != null && !spec.path().isDirectory()) {
            // There is nothing to count or to cut, so the workers gather the records themselves, in parallel.
            try (OutputFile file = opener.apply("")) {
                records.asResult().writeTo(file);
                return synced(List.of(file.finish(count.getAsLong(), List.of(), List.of())));
            }
        }
        if (extent != null) {
            FileLimits.of(spec, records.unsorted()).checkCanHold(extent, settings.maxRecordSize());
        }
        NativeBuffer buffer = reservation.allocate(settings.chunkSize());
        try (SplitFileWriter files = new SplitFileWriter(layout, spec, records.unsorted(), range, opener, buffer)) {
            records.producer().accept(files);
            return synced(files.finish(range.endsResult()));
        }
    }

    /** Writes {@code bytes} as a range of a file that several tasks fill. */
    public List<WrittenFile> write(Result bytes, OutputRange range, TransferBuffer transfer) throws IOException {
        Draft draft = requireNonNull(range.draft());
        try (DraftWriter writer = destination.write(draft, range.from(), range.partSize(), transfer.bytes())) {
            bytes.writeTo(chunk -> {
                onWrite.accept(chunk.remaining());
                writer.write(chunk);
            });
            StagedFile piece = new StagedFile(draft, range.to() - range.from(), writer.finish());
            return synced(List.of(new WrittenFile(piece, 0, 0, List.of(), List.of())));
        }
    }

    /** Begins a draft that this writer will discard unless it is kept. */
    public Draft create(String name) {
        onWrite.accept(0);
        created.add(destination.create(name));
        return created.getLast();
    }

    private List<WrittenFile> synced(List<WrittenFile> files) {
        destination.sync(files.stream().map(file -> file.staged().draft()).toList());
        return files;
    }

    /** Makes the caller responsible for the drafts. */
    public void keep() {
        created.clear();
    }

    @Override
    public void close() {
        try {
            created.forEach(destination::discard);
        } catch (ProblemException e) {
            LOG.debug("Drafts are left for the end of the job to remove", e);
        }
    }
}
