package dev.sortie.engine;

import dev.sortie.format.Block;
import dev.sortie.format.BlockCutter;
import dev.sortie.format.Layout;
import dev.sortie.format.LayoutSurvey;
import dev.sortie.format.ReadOptions;
import dev.sortie.memory.Lease;
import java.io.IOException;

/** An input that has been admitted, with its layout settled and its records still to be read. */
public final class Intake implements AutoCloseable {
    private static final int SURVEY_BLOCK = 64 << 10;

    /** The survey's two, and the one that is kept to be read again. */
    static final int OPENING_COPIES = 3;

    /** A long record is on the heap as it was read, unescaped, and twice over in its keys. */
    static final int HEAP_COPIES = 4;

    private final Inflow inflow;
    private final Replay input;
    private final Layout layout;
    private final BlockCutter cutter;

    Intake(Engine engine, Body body, ReadOptions options, Portion portion) throws IOException {
        this.inflow = new Inflow(engine, body);
        this.input = new Replay(inflow.stream(), engine.storage());
        try {
            int maxRecordSize = engine.settings().maxRecordSize();
            Lease lease = inflow.lease();
            long opening = openingCost(engine.settings(), inflow.isCompressed() ? -1 : body.length());
            lease.holdOnHeap(OPENING_COPIES * opening);
            LayoutSurvey survey = new LayoutSurvey(
                    input,
                    portion instanceof Portion.Later(Layout settled) ? settled.optionsForPart(options) : options,
                    body.mediaType());
            Block block = new Block(blockSize(SURVEY_BLOCK), lease::holdOnHeap);
            this.layout = portion instanceof Portion.Later(Layout settled)
                    ? settled.forPart(survey.dialect(), survey.header())
                    : survey.settle(block, maxRecordSize, portion instanceof Portion.First);
            block.shrink();
            lease.holdOnHeap(-(OPENING_COPIES - 1) * opening);
            input.rewind(() -> lease.holdOnHeap(-opening));
            input.readNBytes(layout.header().text().length());
            this.cutter = new BlockCutter(layout.dialect().format().records(input), layout.dialect(), maxRecordSize);
        } catch (IOException | RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** What one copy of the opening is charged at. A budget too small for all of them is charged what a floor can bear. */
    static long openingCost(EngineSettings settings, long length) {
        long most = Math.min(LayoutSurvey.OPENING_LENGTH, settings.leastBatch() / OPENING_COPIES);
        return length < 0 ? most : Math.min(most, length);
    }

    private int blockSize(int usual) {
        long length = input.lengthIfEnded();
        return length < 0 ? usual : (int) Math.min(usual, length + 1);
    }

    public Input records() {
        return new Input(cutter, layout, inflow.lease(), input.lengthIfEnded());
    }

    /** The bytes that have been read so far, counted unpacked. */
    public long size() {
        return inflow.size();
    }

    @Override
    public void close() {
        try (inflow) {
            input.discard();
        }
    }
}
