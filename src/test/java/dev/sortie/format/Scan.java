package dev.sortie.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.engine.Rig;
import dev.sortie.key.KeyBuffer;
import dev.sortie.key.SortKey;
import dev.sortie.key.Value;
import dev.sortie.key.Values;
import dev.sortie.problem.Problem;
import dev.sortie.problem.ProblemException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Reads an input as a sort does, through the survey, the cutter and the extractor. Texts have one byte to a character. */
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

    Scan(String input, Format format, String by, Character delimiter, boolean keepInvalid) throws IOException {
        this(
                input,
                Rig.request("by=" + by + "&format=" + format + (delimiter == null ? "" : "&delimiter=" + delimiter)
                                + (format == Format.CSV ? "&escape=double" : "") + (keepInvalid ? "&invalid=last" : ""))
                        .options());
    }

    public Scan(String input, ReadOptions options) throws IOException {
        byte[] bytes = input.getBytes(ISO_8859_1);
        InputStream stream = new ByteArrayInputStream(bytes);
        footerRows = options.footerRows();
        LayoutSurvey survey = new LayoutSurvey(Opening.read(stream, options), options, ContentType.NONE, null);
        layout = survey.settle(stream, new Block(4096, _ -> {}), LARGEST_RECORD, false);
        body = Arrays.copyOfRange(bytes, Math.min(layout.header().text().length(), bytes.length), bytes.length);
    }

    public Layout layout() {
        return layout;
    }

    /** The record as it should be found, if its keys have these values, of which null stands for none. */
    Keyed expect(String record, List<String> values) {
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
        BlockSource cutter = new RecordSource(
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
            for (; cutter.next(block); lines += extractor.lines()) {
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

    void assertRecords(int blockSize, List<Keyed> expected) throws IOException {
        List<Keyed> actual = records(blockSize);
        int at = Arrays.mismatch(actual.toArray(), expected.toArray());
        if (at >= 0) {
            assertThat(actual.stream().skip(at).findFirst())
                    .as("record %d in blocks of %d, after %s", at, blockSize, at == 0 ? "nothing" : actual.get(at - 1))
                    .isEqualTo(expected.stream().skip(at).findFirst());
        }
    }

    Problem refusal(int blockSize) {
        ProblemException refusal = catchThrowableOfType(ProblemException.class, () -> records(blockSize));
        assertThat(refusal).as("the refusal in blocks of %d", blockSize).isNotNull();
        return refusal.problem();
    }
}
