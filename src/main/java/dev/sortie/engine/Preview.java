package dev.sortie.engine;

import dev.sortie.format.Block;
import dev.sortie.format.BlockCutter;
import dev.sortie.format.Format;
import dev.sortie.format.Grid;
import dev.sortie.format.Layout;
import dev.sortie.key.SortKey;
import dev.sortie.lane.Selection;
import dev.sortie.memory.Lease;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.Arrays;
import java.util.List;

/**
 * A dry run on the opening of a file.
 *
 * @param order the keys with their types, as they are written in {@code by}
 * @param records the first records, as they came
 * @param sorted the first records of the sorted opening
 * @param inputRecords how many whole records the opening has
 * @param whole whether those are all the records of the file
 */
public record Preview(
        Format format,
        List<Grid.Column> fields,
        String order,
        List<Key> keys,
        List<Grid.Row> records,
        List<Grid.Row> sorted,
        long inputRecords,
        boolean whole) {

    /** One key of the order, taken apart. */
    public record Key(String by, String type, boolean inferred, boolean descending) {
        static Key of(SortKey key) {
            return new Key(
                    key.spec().field().toString(),
                    key.type().toString(),
                    key.inferred(),
                    key.spec().descending());
        }
    }

    /**
     * Sorts the whole records of a body.
     *
     * @param whole whether the body is all of its file, so that its end is no cut
     */
    public static Preview of(Engine engine, SortRequest request, Body body, boolean whole) throws IOException {
        try (Inflow inflow = new Inflow(engine, Fragment.limited(body), unpacked -> unpacked)) {
            Lease lease = inflow.lease();
            long opening = Intake.openingCost(engine.settings(), inflow.isCompressed() ? -1 : body.length());
            lease.holdOnHeap(Intake.OPENING_COPIES * opening);
            Fragment fragment = Fragment.read(inflow.stream(), body, whole).wholeRecords(request.options(), body);
            Layout layout = fragment.survey(request.options(), body)
                    .settle(
                            new Block(fragment.bytes().length + 1, _ -> {}),
                            engine.settings().maxRecordSize(),
                            false);
            byte[] records = fragment.records(layout);
            lease.holdOnHeap(-(Intake.OPENING_COPIES - 1) * opening);

            BlockCutter blocks = new BlockCutter(
                    new ByteArrayInputStream(records),
                    layout.dialect(),
                    engine.settings().maxRecordSize());
            Selection asked = request.selection();
            Selection first = new Selection(asked.keep(), 0, Math.min(asked.limit(), Grid.ROWS));
            try (ExternalSort sort =
                    new ExternalSort(engine, new Input(blocks, layout, lease, records.length), first, _ -> {})) {
                Tally tally = sort.read(0);
                if (fragment.whole()) {
                    tally.checkFieldsFound(layout);
                }
                byte[] sorted = withoutHeader(sort.result(), layout);
                Grid grid = new Grid(layout, List.of(records, sorted));
                return new Preview(
                        layout.dialect().format(),
                        grid.columns(),
                        layout.order(),
                        layout.keys().stream().map(Key::of).toList(),
                        grid.rows(records),
                        grid.rows(sorted),
                        tally.records(),
                        fragment.whole());
            }
        }
    }

    private static byte[] withoutHeader(Result result, Layout layout) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        result.writeTo(Channels.newChannel(text)::write);
        return Arrays.copyOfRange(text.toByteArray(), layout.header().text().length(), text.size());
    }
}
