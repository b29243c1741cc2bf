package dev.sortie.record.reader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.engine.TestEngine;
import dev.sortie.record.format.Block;
import dev.sortie.record.format.BlockSource;
import dev.sortie.record.format.ContentType;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.inference.InputSample;
import dev.sortie.record.inference.LayoutInference;
import dev.sortie.record.key.KeyBuffer;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.key.Value;
import dev.sortie.record.key.Values;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Reads an input as a sort does: inference, block reader, key extractor. Strings hold raw bytes as ISO-8859-1. */
public final class Scan {
    private static final int LARGEST_RECORD = 1 << 20;
    private static final HexFormat HEX = HexFormat.of();

    private final Integer footerRows;
    private final Layout layout;
    private final byte[] body;

    /** A record with its line end, and its key bytes in hexadecimal. */
    public record Keyed(String record, String key) {
        public static Keyed invalid(String record) {
            return new Keyed(record, HEX.toHexDigits((byte) SortKey.INVALID));
        }
    }

    public Scan(String input, Format format, String by, Character delimiter, boolean keepInvalid) throws IOException {
        this(
                input,
                TestEngine.request("by=" + by + "&format=" + format
                                + (delimiter == null ? "" : "&delimiter=" + delimiter)
                                + (format == Format.CSV ? "&escape=double" : "") + (keepInvalid ? "&invalid=last" : ""))
                        .options());
    }

    public Scan(String input, ReadOptions options) throws IOException {
        byte[] bytes = input.getBytes(ISO_8859_1);
        InputStream stream = new ByteArrayInputStream(bytes);
        footerRows = options.footerRows();
        LayoutInference inference =
                new LayoutInference(InputSample.read(stream, options), options, ContentType.NONE, null);
        layout = inference.infer(stream, new Block(4096, _ -> {}), LARGEST_RECORD, false);
        body = Arrays.copyOfRange(bytes, Math.min(layout.header().text().length(), bytes.length), bytes.length);
    }

    public Layout layout() {
        return layout;
    }

    /** The expected result for a record whose keys have these values; null stands for no value. */
    public Keyed expect(String record, List<String> values) {
        KeyBuffer key = new KeyBuffer();
        for (int index = 0; index < values.size(); index++) {
            String text = values.get(index);
            Value value = text == null ? new Value() : Values.of(Value.Kind.TEXT, text.getBytes(ISO_8859_1));
            layout.keys().get(index).append(value, false, key);
        }
        return new Keyed(record, HEX.formatHex(key.bytes(), 0, key.length()));
    }

    /** All records, read in blocks of this size. A problem carries its line in the whole input. */
    public List<Keyed> records(int blockSize) throws IOException {
        BlockSource reader = new RecordSource(
                Scanners.prepare(new ByteArrayInputStream(body), layout.dialect()),
                layout,
                footerRows,
                "",
                LARGEST_RECORD);
        KeyExtractor extractor = new KeyExtractor(layout, LARGEST_RECORD);
        Block block = new Block(blockSize, _ -> {});
        List<Keyed> records = new ArrayList<>();
        long lines = layout.header().lines();
        try {
            for (; reader.next(block); lines += extractor.lines()) {
                extractor.begin(block);
                while (extractor.next()) {
                    records.add(new Keyed(
                            new String(block.bytes(), extractor.recordStart(), extractor.recordLength(), ISO_8859_1),
                            HEX.formatHex(
                                    extractor.keyBytes(),
                                    extractor.keyStart(),
                                    extractor.keyStart() + extractor.keyLength())));
                }
            }
        } catch (ProblemException e) {
            throw e.afterLines(lines);
        }
        return records;
    }

    public void assertRecords(int blockSize, List<Keyed> expected) throws IOException {
        List<Keyed> actual = records(blockSize);
        int at = Arrays.mismatch(actual.toArray(), expected.toArray());
        if (at >= 0) {
            assertThat(actual.stream().skip(at).findFirst())
                    .as("record %d in blocks of %d, after %s", at, blockSize, at == 0 ? "nothing" : actual.get(at - 1))
                    .isEqualTo(expected.stream().skip(at).findFirst());
        }
    }

    public Problem refusal(int blockSize) {
        ProblemException refusal = catchThrowableOfType(ProblemException.class, () -> records(blockSize));
        assertThat(refusal).as("the refusal in blocks of %d", blockSize).isNotNull();
        return refusal.problem();
    }
}
