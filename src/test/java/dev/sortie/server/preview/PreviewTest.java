package dev.sortie.server.preview;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.sortie.engine.Body;
import dev.sortie.engine.TestEngine;
import dev.sortie.record.codec.Codec;
import dev.sortie.record.codec.Compressed;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A preview shows only complete records, wherever its body was truncated. */
class PreviewTest {
    private static final List<List<String>> CELLS =
            List.of(List.of("30", "é\n\"😀"), List.of("4", "b,c"), List.of("100", "d"));
    private static final String CSV = "n,\"s\"\r\n30,\"é\n\"\"😀\"\r\n4,\"b,c\"\r\n100,d\r\n";
    private static final String NDJSON = """
            {"n":30,"s":"é\\n\\"😀"}
            {"n":4,"s":"b,c"}
            {"n":100,"s":"d"}
            """;

    private TestEngine testEngine;

    @BeforeEach
    void start(@TempDir Path root) throws IOException {
        testEngine = new TestEngine(root, TestEngine.settings(16 << 20, 2, 4, 64 << 10));
    }

    @AfterEach
    void nothingIsLeft() throws IOException {
        testEngine.assertClean();
        testEngine.close();
    }

    static Stream<byte[]> files() throws IOException {
        return Stream.of(
                CSV.getBytes(UTF_8),
                CSV.getBytes(UTF_16),
                NDJSON.getBytes(UTF_8),
                ("[" + NDJSON.strip().replace("\n", ",\n") + "]").getBytes(UTF_8),
                gzip(CSV),
                Compressed.compress(Codec.XZ, CSV),
                Compressed.compress(Codec.BZIP2, CSV),
                Compressed.compress(Codec.LZ4, CSV),
                Compressed.compress(Codec.ZIP, CSV),
                Zstd.compress(NDJSON.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("files")
    void everyCutGivesTheRecordsBeforeIt(byte[] file) throws IOException {
        for (int length = 0; length <= file.length; length++) {
            Preview preview = preview("by=n", file, length, false);
            List<List<String>> expected = CELLS.subList(0, length == file.length ? 3 : (int) preview.inputRecords());
            assertThat(preview.records())
                    .as("cut at %d", length)
                    .map(PreviewTable.Row::cells)
                    .isEqualTo(expected);
        }
        Preview whole = preview("by=n:desc", file, file.length, true);
        assertThat(whole.order()).isEqualTo("n:number:desc");
        assertThat(whole.sorted())
                .map(PreviewTable.Row::cells)
                .containsExactly(CELLS.get(2), CELLS.get(0), CELLS.get(1));
    }

    @Test
    void fieldsAreSpeltAsKeys() throws IOException {
        assertThat(preview("format=csv", "a:b,,x,x,'q\n1,2,3,4,5").fields())
                .map(PreviewTable.Column::by)
                .containsExactly("'a:b'", "2", "x", "4", "'''q'");
        assertThat(preview("format=ndjson", "{\"a.b\":{\"c\":[1]},\"d\":{}}").fields())
                .map(PreviewTable.Column::by)
                .containsExactly("'a.b'.c.0", "d");
        assertThat(preview("format=text", "x y").records())
                .map(PreviewTable.Row::cells)
                .containsExactly(List.of("x y", "x", "y"));
    }

    @Test
    void aRecordWithoutFieldsIsShownWhole() throws IOException {
        assertThat(preview("format=ndjson&by=:text", "7\n{\"a\":1}").records())
                .map(row -> row.cells().getFirst())
                .containsExactly("7", "{\"a\":1}");
    }

    @Test
    void aLoneNumberAtTheCutIsLeftOut() throws IOException {
        byte[] file = "1 22 333".getBytes(UTF_8);
        assertThat(preview("format=json", file, 7, false).inputRecords()).isEqualTo(2);
        assertThat(preview("format=json", file, 5, false).inputRecords()).isEqualTo(2);
    }

    @Test
    void anInvalidRecordKeepsItsText() throws IOException {
        assertThat(preview("format=ndjson&by=a&invalid=last", "oops\n{\"a\":1}").sorted())
                .containsExactly(new PreviewTable.Row(List.of("1"), null), new PreviewTable.Row(List.of(), "oops"));
    }

    @Test
    void onlyASampleIsAcceptedOrDecompressed() throws IOException {
        String lines = "0123456\n".repeat(1 << 18);
        byte[] compressed = gzip(lines);
        Preview preview = preview("by=1", compressed, compressed.length, true);
        assertThat(preview.whole()).isFalse();
        assertThat(preview.inputRecords()).isBetween(1L << 17, (1L << 17) + 8);
        assertThat(preview.sorted()).hasSize(PreviewTable.ROWS);
        assertThatThrownBy(() -> preview("by=1", lines))
                .isInstanceOfSatisfying(
                        ProblemException.class, e -> assertThat(e.kind()).isEqualTo(ErrorKind.TOO_LARGE));
    }

    private Preview preview(String query, String file) throws IOException {
        byte[] bytes = file.getBytes(UTF_8);
        return preview(query, bytes, bytes.length, true);
    }

    private Preview preview(String query, byte[] file, int length, boolean whole) throws IOException {
        return Preview.of(
                testEngine.engine,
                TestEngine.request(query),
                new Body(new ByteArrayInputStream(file, 0, length), -1, ""),
                whole);
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (GZIPOutputStream stream = new GZIPOutputStream(compressed)) {
            stream.write(text.getBytes(UTF_8));
        }
        return compressed.toByteArray();
    }
}
