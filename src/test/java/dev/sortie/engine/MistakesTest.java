package dev.sortie.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Common mistakes are rejected with a message that names the cause. */
class MistakesTest {
    @AutoClose
    private TestEngine testEngine;

    @BeforeEach
    void start(@TempDir Path root) throws IOException {
        testEngine = new TestEngine(root, TestEngine.settings(16 << 20, 2, 8, 4096));
    }

    /** A tilde stands for a line break. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            by=d:time                      | d~2024-01-30~2024-02-30~ | BAD_DATA    | is not a time.
            by=d:time                      | d~19.90~                 | BAD_DATA    | is not a time.
            by=d:time(day-first)           | d~31/02/2024~            | BAD_DATA    | is not a time.
            by=d:time(day-first)           | d~12/31/2024~            | BAD_DATA    | is not a day-first time
            by=v&header=true               | {"v":1}~                 | BAD_DATA    | Remove header
            by=v&delimiter=;               | {"v":1}~                 | BAD_DATA    | Remove delimiter
            by=v&quote=none                | [{"v":1}]                | BAD_DATA    | Remove quote
            by=v&format=ndjson&header=true | {"v":1}~                 | BAD_REQUEST | Remove header
            by=-total                      | id,total~1,2~            | BAD_DATA    | by=total:desc.
            by=-a.total                    | {"a":{"total":1}}~       | BAD_DATA    | by=a.total:desc.
            by=total DESC                  | id,total~1,2~            | BAD_DATA    | by=total:desc.
            by=total asc                   | {"total":1}~             | BAD_DATA    | by=total:asc.
            by=$.total                     | {"total":1}~             | BAD_DATA    | by=total.
            by=.total                      | {"total":1}~             | BAD_DATA    | by=total.
            by=v                           | # export~{"v":1,"w":2}~  | BAD_DATA    | line 2, under a comment
            by=v                           | // a, b~~{"v":1}~        | BAD_DATA    | line 3, under a comment
            by=v                           | #~[~{"v":1}~]            | BAD_DATA    | line 2, under a comment
            by=v                           | See:~```json~{"v":1}~``` | BAD_DATA    | line 3, under a Markdown fence
            by=v                           | # export~a,b~{"v":1},2~  | BAD_DATA    | No record has the field
            by=v:number                    | v~1e1234567890123456789~ | BAD_DATA    | exponent of at most 18 digits
            """)
    void saysWhatToMend(String query, String input, ErrorKind category, String words) {
        Problem problem = testEngine.refusal(query, input.replace('~', '\n'));
        assertThat(problem.kind()).isEqualTo(category);
        assertThat(problem.detail()).contains(words);
    }

    @ParameterizedTest
    @ValueSource(strings = {"by=total", "limit=5", "format=csv", "format=text"})
    void refusesAWorkbook(String query) throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(compressed)) {
            zip.putNextEntry(new ZipEntry("xl/workbook.xml"));
        }
        String input = compressed.toString(ISO_8859_1);
        assertThat(testEngine.refusal(query, input).detail()).contains("workbook", "Save the sheet as CSV");
    }

    /** The error is in the sample, in the records read ahead to infer a late key, or in a later block. */
    @ParameterizedTest
    @CsvSource({"format=text, 3", "by=v, 110000", "by=late, 110000", "by=v&format=json, 110000"})
    void namesTheLineOfHalfAUtf16Character(String query, int goodLines) {
        for (String lineEnd : List.of("\n", "\r\n", "\r")) {
            byte[] good = ("\uFEFF" + ("{\"v\":\"😀\"}" + lineEnd).repeat(goodLines) + "{").getBytes(UTF_16LE);
            for (String bad : List.of("x", "\0\330", "\0\334}\0\n\0")) {
                Problem problem = testEngine.refusal(query, new String(good, ISO_8859_1) + bad);
                assertThat(problem.detail()).contains("UTF-16", "half a character");
                assertThat(problem.line()).isEqualTo(goodLines + 1);
            }
        }
    }

    @Test
    void tellsOneBinaryLineFromAHeaderWithoutRecords() throws IOException {
        assertThat(testEngine.refusal("by=total", "\1\2\0abc\377").detail()).contains("binary");
        assertThat(testEngine.sort("by=total", "id,name\n").text()).isEqualTo("id,name\n");
    }

    @Test
    void saysThatAColumnsNameIsNotUtf8() throws IOException {
        assertThat(testEngine.refusal("by=Größe", "id;Größe\na;10\nb;9\n").detail())
                .contains("not in UTF-8", "column's number");
        assertThat(testEngine.sort("by=2&format=csv", "id;Größe\na;10\nb;9\n").text())
                .endsWith("b;9\na;10\n");
    }
}
