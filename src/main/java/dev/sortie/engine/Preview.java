package dev.sortie.engine;

import dev.sortie.format.Block;
import dev.sortie.format.BlockSource;
import dev.sortie.format.Format;
import dev.sortie.format.Grid;
import dev.sortie.format.KeptLines;
import dev.sortie.format.Layout;
import dev.sortie.format.LayoutSurvey;
import dev.sortie.format.ReadOptions;
import dev.sortie.format.RecordSource;
import dev.sortie.key.SortKey;
import dev.sortie.lane.Selection;
import dev.sortie.memory.Lease;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A dry run on the opening of a file.
 *
 * @param dialect the parameters under which a result of this input is read alike
 * @param order the keys with their types, as they are written in {@code by}
 * @param records the first records, as they came
 * @param sorted the first records of the sorted opening
 * @param inputRecords how many whole records the opening has
 * @param whole whether those are all the records of the file
 */
public record Preview(
        Format format,
        Map<String, String> dialect,
        List<Grid.Column> fields,
        String order,
        List<Key> keys,
        List<Grid.Row> records,
        List<Grid.Row> sorted,
        long inputRecords,
        long invalidRecords,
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
            ReadOptions options = request.options();
            int maxRecordSize = engine.settings().maxRecordSize();
            Fragment fragment = Fragment.read(inflow.stream(), body, options.charsetOf(body.type()), whole)
                    .wholeRecords(options, body);
            LayoutSurvey survey = fragment.survey(options, body);
            Layout layout = survey.settle(
                    fragment.afterSample(), new Block(fragment.bytes().length + 1, _ -> {}), maxRecordSize, false);
            byte[] records = fragment.records(layout);
            lease.holdOnHeap(-(Intake.OPENING_COPIES - 1) * opening);

            // The footer of a file that was cut off is not here.
            Integer footerRows = fragment.whole() ? options.footerRows() : (Integer) 0;
            BlockSource blocks =
                    new RecordSource(new ByteArrayInputStream(records), layout, footerRows, "", maxRecordSize);
            Selection asked = request.selection();
            Selection first = new Selection(asked.keep(), 0, Math.min(asked.limit(), Grid.ROWS));
            try (ExternalSort sort =
                    new ExternalSort(engine, new Input(blocks, layout, lease, records.length), first, _ -> {})) {
                Tally tally = sort.read(0);
                if (fragment.whole()) {
                    tally.checkFieldsFound(layout);
                }
                KeptLines kept = blocks.keptLines();
                byte[] sorted = withoutKeptLines(sort.result(), kept.under(layout.header()));
                Grid grid = new Grid(layout, records);
                return new Preview(
                        layout.dialect().format(),
                        layout.parameters(options, kept.footerRows()),
                        grid.columns(),
                        layout.order(),
                        layout.keys().stream().map(Key::of).toList(),
                        grid.rows(records, tally.records()),
                        grid.rows(sorted, tally.records()),
                        tally.records(),
                        tally.invalidRecords(),
                        fragment.whole());
            }
        }
    }

    private static byte[] withoutKeptLines(Result result, KeptLines around) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        result.writeTo(Channels.newChannel(text)::write);
        return Arrays.copyOfRange(
                text.toByteArray(),
                around.top().length(),
                text.size() - around.footer().length());
    }
}
