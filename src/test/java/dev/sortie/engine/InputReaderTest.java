package dev.sortie.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON, compressed bodies and misleading samples, through the whole engine. */
class InputReaderTest {
    private static final int MAX_INPUT_SIZE = 8 << 20;

    @AutoClose
    private TestEngine testEngine;

    @BeforeEach
    void start(@TempDir Path root) throws IOException {
        testEngine = new TestEngine(root, TestEngine.settings(16 << 20, 2, 8, 4096), Long.MAX_VALUE, MAX_INPUT_SIZE);
    }

    /** A tilde stands for a line break. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            by=v                     | ~[ {"v": 2, "s": "] \\\\"},~{"v" : 1, "s": "\\" ,"} ]~ | {"v":1,"s":"\\" ,"}~{"v":2,"s":"] \\\\"}~
            by=v                     | {~ "v": 2~}{"v": 1}       | {"v":1}~{"v":2}~
            by=v                     | {"v": 2} {"v": 1}~        | {"v":1}~{"v":2}~
            by=v                     | {"v": 2, "s": "}"}~{"v": 1}~ | {"v": 1}~{"v": 2, "s": "}"}~
            by=v                     | ï»¿[{"v":2},{"v":1}]      | ï»¿{"v":1}~{"v":2}~
            by=1                     | [[0, 2], [9, 1]]          | [9,1]~[0,2]~
            by=v                     | [ ]                       | ``
            format=json              | 10 9~8                    | 8~9~10~
            format=json&invalid=last | [1 2, 30, tr~ue, 4]       | 4~30~1 2~tr ue~
            """)
    void turnsJsonIntoLines(String query, String input, String output) throws IOException {
        for (String lineEnd : output.contains(": ") ? List.of("\n") : List.of("\n", "\r\n", "\r")) {
            assertThat(testEngine.sort(query, input.replace("~", lineEnd)).text())
                    .isEqualTo(output.replace('~', '\n'));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fail | [~{"v":1},{"v":2},~~{~"v":1 2}]  | 4 | not one JSON value
            fail | [{"v":x},~{"v":2}                | 1 | not one JSON value
            fail | [{"v":1},{"v":1},{"v":1},{"v":1},~{"v":x}] | 2 | not one JSON value
            last | [~{"v":1},~{"v":~2               | 3 | ends before
            last | [~{"v":1}                        | 2 | ends before
            last | [{"v":1},~]                      | 2 | none belongs
            last | [{"v":1},,{"v":2}]               | 1 | none belongs
            last | {~"v":1},~{"v":2}                | 2 | none belongs
            last | [{"v":1}]~[{"v":2}]              | 2 | format=ndjson
            last | [{"v":1},~{"v":"a~"}]            | 2 | not closed
            """)
    void namesTheLineOnWhichABadElementStarts(String invalid, String input, long line, String words) {
        for (String lineEnd : List.of("\n", "\r\n")) {
            Problem problem = testEngine.refusal("by=v&invalid=" + invalid, input.replace("~", lineEnd));
            assertThat(problem.line()).isEqualTo(line);
            assertThat(problem.detail()).contains(words);
        }
    }

    @Test
    void streamsAnArrayLongerThanTheSampleAndAnyRecord() throws IOException {
        int count = 100_000;
        String elements = IntStream.range(0, count)
                .mapToObj(index -> "{\n  \"v\": " + (count - 1 - index) + "\n},\n")
                .collect(Collectors.joining("", "[\n", ""));
        String sorted = IntStream.rangeClosed(0, count)
                .mapToObj(v -> "{\"v\":" + v + "}\n")
                .collect(Collectors.joining());
        TestEngine.assertSame(
                testEngine.sort("by=v", elements + "{\"v\":" + count + "}]").text(), sorted, "the array");
        assertThat(testEngine.refusal("by=v", elements + "{\"v\":\"1x\"}]").line())
                .isEqualTo(2 + 3L * count);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "zstd"})
    void countsACompressedBodyDecompressed(String codec) throws IOException {
        String half = "b\n".repeat(500_000);
        TestEngine.Sorted sorted = testEngine.sort("format=text", compress(codec, half + "a\n"));
        TestEngine.assertSame(sorted.text(), "a\n" + half, codec);
        Problem problem = testEngine.refusal("limit=1", compress(codec, ("x".repeat(1023) + "\n").repeat(8193)));
        assertThat(problem.kind()).isEqualTo(ErrorKind.TOO_LARGE);
        assertThat(problem.limit()).isEqualTo(MAX_INPUT_SIZE);
        String compressed = compress(codec, half);
        assertThat(testEngine
                        .refusal("invalid=last", compressed.substring(0, compressed.length() - 1))
                        .detail())
                .contains("cut off");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"20 | 1,234", "2029-01-01 | 03/04/2029", "$5 | 6 kg"})
    void anAmbiguousValueAfterTheSampleMakesOnlyItsRecordInvalid(String usual, String late) throws IOException {
        String input = "id;v\n" + ("a;" + usual + "\n").repeat(1000) + "b;" + late + "\n";
        assertThat(testEngine.refusal("by=v", input).line()).isEqualTo(1002);
        assertThat(testEngine.sort("by=v:desc&invalid=last", input).text()).isEqualTo(input);
    }

    @Test
    void infersTheUnitOfWholeLinesAndOfAKeyThatStartsLate() throws IOException {
        assertThat(testEngine.sort("by=:number", "$1,000\n$9\n").text()).isEqualTo("$9\n$1,000\n");
        assertThat(testEngine
                        .sort("by=v&limit=1", "id;v\n" + "a;\n".repeat(1500) + "b;1.000\nc;7,5\n")
                        .text())
                .isEqualTo("id;v\nc;7,5\n");
    }

    private static String compress(String codec, String text) throws IOException {
        if (codec.equals("zstd")) {
            return new String(Zstd.compress(text.getBytes(UTF_8)), ISO_8859_1);
        }
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream compressor = new GZIPOutputStream(compressed)) {
            compressor.write(text.getBytes(UTF_8));
        }
        return compressed.toString(ISO_8859_1);
    }
}
