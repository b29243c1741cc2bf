package dev.sortie.server.preview;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.engine.Body;
import dev.sortie.engine.DecodedInput;
import dev.sortie.engine.Engine;
import dev.sortie.engine.ExternalSort;
import dev.sortie.engine.InputReader;
import dev.sortie.engine.RecordInput;
import dev.sortie.engine.SortRequest;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.result.Result;
import dev.sortie.record.format.Block;
import dev.sortie.record.format.BlockSource;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.record.inference.LayoutInference;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.reader.InputStats;
import dev.sortie.record.reader.RecordSource;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result of sorting a sample from the start of a file.
 *
 * @param dialect the query parameters that read a result of this input in the same format
 * @param order the keys with their types, in the syntax of {@code by}
 * @param unique likewise, the keys that {@code unique} compares; null without it
 * @param records the first records, in input order
 * @param sorted the first records of the sorted sample
 * @param inputRecords the number of complete records in the sample
 * @param whole whether the sample is the entire file
 */
public record Preview(
        Format format,
        Map<String, String> dialect,
        List<PreviewTable.Column> fields,
        String order,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String unique,
        List<Key> keys,
        List<PreviewTable.Row> records,
        List<PreviewTable.Row> sorted,
        long inputRecords,
        long invalidRecords,
        boolean whole) {

    /** One key of {@code order}, split into its parts. */
    public record Key(String by, String type, boolean inferred, boolean descending) {
        static Key of(SortKey key) {
            KeySpec spec = key.spec();
            return new Key(spec.field().toString(), key.type().toString(), key.inferred(), spec.descending());
        }
    }

    /** Sorts the complete records of {@code body}. Unless it is the {@code whole} file, it may be truncated anywhere. */
    public static Preview of(Engine engine, SortRequest request, Body body, boolean whole) throws IOException {
        Body limited = PreviewInput.limited(body);
        try (DecodedInput decodedInput = new DecodedInput(engine, limited, decompressed -> decompressed)) {
            MemoryReservation reservation = decodedInput.reservation();
            long sample = InputReader.costOfSample(engine.settings(), decodedInput.isCompressed() ? -1 : body.length());
            reservation.reserveHeap(InputReader.SAMPLE_COPIES * sample);
            ReadOptions options = request.options();
            int maxRecordSize = engine.settings().maxRecordSize();
            PreviewInput input = PreviewInput.read(decodedInput.stream(), body, options.charsetOf(body.type()), whole)
                    .wholeRecords(options, body);
            if (body.digest() != null) {
                // A digest is checked at the body's end, and a compressed body may fill the sample before that.
                limited.stream().transferTo(OutputStream.nullOutputStream());
            }
            LayoutInference inference = input.inference(options, body);
            Layout layout = inference.infer(
                    input.afterSample(), new Block(input.bytes().length + 1, _ -> {}), maxRecordSize, false);
            byte[] records = input.records(layout);
            reservation.reserveHeap(-(InputReader.SAMPLE_COPIES - 1) * sample);

            // A truncated file has lost its footer.
            Integer footerRows = input.whole() ? options.footerRows() : (Integer) 0;
            BlockSource blocks =
                    new RecordSource(new ByteArrayInputStream(records), layout, footerRows, "", maxRecordSize);
            LimitSpec asked = request.limitSpec();
            LimitSpec first = asked.page(0, PreviewTable.ROWS);
            try (ExternalSort sort = new ExternalSort(
                    engine, new RecordInput(blocks, layout, reservation, records.length), first, _ -> {})) {
                InputStats inputStats = sort.read(0);
                if (input.whole()) {
                    inputStats.checkFieldsFound(layout);
                }
                UnsortedLines kept = blocks.keptLines();
                byte[] sorted = withoutKeptLines(sort.records().asResult(), kept.under(layout.header()));
                PreviewTable grid = new PreviewTable(layout, records);
                return new Preview(
                        layout.dialect().format(),
                        layout.parameters(options, kept.footerRows()),
                        grid.columns(),
                        layout.order(),
                        layout.unique(),
                        layout.orderKeys().stream().map(Key::of).toList(),
                        grid.rows(records, inputStats.records()),
                        grid.rows(sorted, inputStats.records()),
                        inputStats.records(),
                        inputStats.invalidRecords(),
                        input.whole());
            }
        }
    }

    private static byte[] withoutKeptLines(Result result, UnsortedLines around) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        result.writeTo(Channels.newChannel(text)::write);
        int end = text.size() - around.footer().length();
        return Arrays.copyOfRange(text.toByteArray(), around.top().length(), end);
    }
}
