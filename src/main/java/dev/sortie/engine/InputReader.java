package dev.sortie.engine;

import dev.sortie.record.codec.Utf16;
import dev.sortie.record.format.Block;
import dev.sortie.record.format.BlockSource;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.inference.InputSample;
import dev.sortie.record.inference.LayoutInference;
import dev.sortie.record.reader.RecordSource;
import dev.sortie.record.reader.Scanners;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** An admitted input whose layout has been inferred from a sample, and whose records are ready to be read. */
public final class InputReader implements AutoCloseable {
    private static final int INFERENCE_BLOCK = 64 << 10;

    /** Inference holds two copies of the sample, and {@link RewindableInput} a third. */
    public static final int SAMPLE_COPIES = 3;

    private final DecodedInput decodedInput;
    private final RewindableInput input;
    private final Head head;
    private final BlockSource blocks;

    /** What the start of an input has shown. {@code comments} are those of its header that belong in the result. */
    private record Head(Layout layout, String comments, boolean blank) {}

    /** With a null {@code reservation}, waits for admission. */
    InputReader(
            Engine engine, Body body, ReadOptions options, InputPart inputPart, @Nullable MemoryReservation reservation)
            throws IOException {
        this.decodedInput = new DecodedInput(
                engine, body, bytes -> Utf16.convert(bytes, options.charsetOf(body.type())), reservation);
        this.input = new RewindableInput(decodedInput.stream(), engine.storage());
        try {
            if (inputPart instanceof InputPart.Inferred known) {
                this.head = new Head(known.layout(), "", false);
                input.rewind(() -> {});
            } else {
                this.head = sample(engine.settings(), body, options, inputPart);
            }
            Layout layout = head.layout();
            input.readNBytes(layout.header().text().length());
            InputStream records = Scanners.prepare(input, layout.dialect());
            this.blocks = new RecordSource(
                    records,
                    layout,
                    options.footerRows(),
                    head.comments(),
                    engine.settings().maxRecordSize());
        } catch (IOException | RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** Infers the layout, and rewinds the input. */
    private Head sample(EngineSettings settings, Body body, ReadOptions options, InputPart inputPart)
            throws IOException {
        int maxRecordSize = settings.maxRecordSize();
        MemoryReservation reservation = decodedInput.reservation();
        long sampleCost = costOfSample(settings, decodedInput.isCompressed() ? -1 : body.length());
        reservation.reserveHeap(SAMPLE_COPIES * sampleCost);
        InputSample sample = InputSample.read(input, options)
                .extendedPastHeader(input, options, maxRecordSize, bytes -> reservation.reserveHeap(2 * bytes));
        Layout settled = switch (inputPart) {
            case InputPart.Later later -> later.settled();
            case InputPart.FirstAgain again -> again.settled();
            case InputPart.Whole _, InputPart.First _, InputPart.Inferred _ -> null;
        };
        LayoutInference inference = new LayoutInference(sample, options, body.type(), settled);
        long length = input.lengthIfEnded();
        int blockSize = length < 0 ? INFERENCE_BLOCK : (int) Math.min(INFERENCE_BLOCK, length + 1);
        Block block = new Block(blockSize, reservation::reserveHeap);
        boolean blank = sample.isBlank();
        Layout layout = inference.infer(input, block, maxRecordSize, inputPart instanceof InputPart.First && !blank);
        block.shrink();
        reservation.reserveHeap(-(SAMPLE_COPIES - 1) * sampleCost);
        input.rewind(() -> reservation.reserveHeap(-sampleCost));
        return new Head(layout, inputPart instanceof InputPart.Later ? inference.commentsLeftOut() : "", blank);
    }

    /** The bytes to reserve for one copy of the sample, capped so that all copies fit the minimum reservation. */
    public static long costOfSample(EngineSettings settings, long length) {
        long max = Math.min(InputSample.LENGTH, settings.minSortBuffer() / SAMPLE_COPIES);
        return length < 0 ? max : Math.min(max, length);
    }

    public RecordInput records() {
        return new RecordInput(blocks, head.layout(), decodedInput.reservation(), input.lengthIfEnded());
    }

    /** Whether the body is only white space, in which case its layout must not be applied to other parts. */
    public boolean isBlank() {
        return head.blank();
    }

    public boolean isCompressed() {
        return decodedInput.isCompressed();
    }

    /** Whether the records lie in the body as they are, so that any range of it can be read without the bytes before. */
    public boolean isSplittable() {
        return !isCompressed()
                && !Utf16.isConverting(decodedInput.stream())
                && head.layout().dialect().format() != Format.JSON;
    }

    /** The comments in a later part's header that belong in the result. The records' source includes them. */
    public String commentsInHeader() {
        return head.comments();
    }

    /** The number of decompressed bytes read so far. */
    public long size() {
        return decodedInput.size();
    }

    @Override
    public void close() {
        try (decodedInput) {
            input.discard();
        }
    }
}
