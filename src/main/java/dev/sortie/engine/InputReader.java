package dev.sortie.engine;

import dev.sortie.record.codec.Utf16;
import dev.sortie.record.format.Block;
import dev.sortie.record.format.BlockSource;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.inference.InputSample;
import dev.sortie.record.inference.LayoutInference;
import dev.sortie.record.reader.RecordSource;
import dev.sortie.record.reader.Scanners;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.IOException;
import java.io.InputStream;

/** An admitted input whose layout has been inferred from a sample, and whose records are ready to be read. */
public final class InputReader implements AutoCloseable {
    private static final int INFERENCE_BLOCK = 64 << 10;

    /** Inference holds two copies of the sample, and {@link RewindableInput} a third. */
    public static final int SAMPLE_COPIES = 3;

    private final DecodedInput decodedInput;
    private final RewindableInput input;
    private final Layout layout;
    private final BlockSource blocks;
    private final boolean blank;

    InputReader(Engine engine, Body body, ReadOptions options, InputPart inputPart) throws IOException {
        this.decodedInput =
                new DecodedInput(engine, body, bytes -> Utf16.convert(bytes, options.charsetOf(body.type())));
        this.input = new RewindableInput(decodedInput.stream(), engine.storage());
        try {
            int maxRecordSize = engine.settings().maxRecordSize();
            MemoryReservation reservation = decodedInput.reservation();
            long sampleCost = costOfSample(engine.settings(), decodedInput.isCompressed() ? -1 : body.length());
            reservation.reserveHeap(SAMPLE_COPIES * sampleCost);
            InputSample sample = InputSample.read(input, options)
                    .extendedPastHeader(input, options, maxRecordSize, bytes -> reservation.reserveHeap(2 * bytes));
            this.blank = sample.isBlank();
            Layout settled = switch (inputPart) {
                case InputPart.Later later -> later.settled();
                case InputPart.FirstAgain again -> again.settled();
                case InputPart.Whole _, InputPart.First _ -> null;
            };
            LayoutInference inference = new LayoutInference(sample, options, body.type(), settled);
            long length = input.lengthIfEnded();
            int blockSize = length < 0 ? INFERENCE_BLOCK : (int) Math.min(INFERENCE_BLOCK, length + 1);
            Block block = new Block(blockSize, reservation::reserveHeap);
            this.layout = inference.infer(input, block, maxRecordSize, inputPart instanceof InputPart.First && !blank);
            block.shrink();
            reservation.reserveHeap(-(SAMPLE_COPIES - 1) * sampleCost);
            input.rewind(() -> reservation.reserveHeap(-sampleCost));
            input.readNBytes(layout.header().text().length());
            InputStream records = Scanners.prepare(input, layout.dialect());
            String comments = inputPart instanceof InputPart.Later ? inference.commentsLeftOut() : "";
            this.blocks = new RecordSource(records, layout, options.footerRows(), comments, maxRecordSize);
        } catch (IOException | RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** The bytes to reserve for one copy of the sample, capped so that all copies fit the minimum reservation. */
    public static long costOfSample(EngineSettings settings, long length) {
        long max = Math.min(InputSample.LENGTH, settings.minSortBuffer() / SAMPLE_COPIES);
        return length < 0 ? max : Math.min(max, length);
    }

    public RecordInput records() {
        return new RecordInput(blocks, layout, decodedInput.reservation(), input.lengthIfEnded());
    }

    /** Whether the body is only white space, in which case its layout must not be applied to other parts. */
    public boolean isBlank() {
        return blank;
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
