package dev.sortie.engine;

import dev.sortie.decode.Utf16;
import dev.sortie.format.Block;
import dev.sortie.format.BlockSource;
import dev.sortie.format.Layout;
import dev.sortie.format.LayoutSurvey;
import dev.sortie.format.Opening;
import dev.sortie.format.ReadOptions;
import dev.sortie.format.RecordSource;
import dev.sortie.format.Scanners;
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
    private final BlockSource blocks;
    private final boolean blank;

    Intake(Engine engine, Body body, ReadOptions options, Portion portion) throws IOException {
        this.inflow = new Inflow(engine, body, bytes -> Utf16.convert(bytes, options.charsetOf(body.type())));
        this.input = new Replay(inflow.stream(), engine.storage());
        try {
            int maxRecordSize = engine.settings().maxRecordSize();
            Lease lease = inflow.lease();
            long opening = openingCost(engine.settings(), inflow.isCompressed() ? -1 : body.length());
            lease.holdOnHeap(OPENING_COPIES * opening);
            Opening sample = Opening.read(input, options)
                    .extendedPastHeader(input, options, maxRecordSize, bytes -> lease.holdOnHeap(2 * bytes));
            this.blank = sample.isBlank();
            Layout settled = switch (portion) {
                case Portion.Later later -> later.settled();
                case Portion.FirstAgain again -> again.settled();
                case Portion.Whole _, Portion.First _ -> null;
            };
            LayoutSurvey survey = new LayoutSurvey(sample, options, body.type(), settled);
            Block block = new Block(blockSize(SURVEY_BLOCK), lease::holdOnHeap);
            this.layout = survey.settle(input, block, maxRecordSize, portion instanceof Portion.First && !blank);
            block.shrink();
            lease.holdOnHeap(-(OPENING_COPIES - 1) * opening);
            input.rewind(() -> lease.holdOnHeap(-opening));
            input.readNBytes(layout.header().text().length());
            this.blocks = new RecordSource(
                    Scanners.prepare(input, layout.dialect()),
                    layout,
                    options.footerRows(),
                    portion instanceof Portion.Later ? survey.commentsLeftOut() : "",
                    maxRecordSize);
        } catch (IOException | RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** What one copy of the opening is charged at. A budget too small for all of them is charged what a floor can bear. */
    static long openingCost(EngineSettings settings, long length) {
        long most = Math.min(Opening.LENGTH, settings.leastBatch() / OPENING_COPIES);
        return length < 0 ? most : Math.min(most, length);
    }

    private int blockSize(int usual) {
        long length = input.lengthIfEnded();
        return length < 0 ? usual : (int) Math.min(usual, length + 1);
    }

    public Input records() {
        return new Input(blocks, layout, inflow.lease(), input.lengthIfEnded());
    }

    /** Whether the body holds nothing but white space, so that its layout says nothing about other parts. */
    public boolean isBlank() {
        return blank;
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
