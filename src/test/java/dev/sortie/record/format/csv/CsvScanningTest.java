package dev.sortie.record.format.csv;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.sortie.record.format.Format;
import dev.sortie.record.reader.Scan;
import dev.sortie.record.reader.Scan.Keyed;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables are cut into the rows and cells that FastCSV finds, wherever the blocks end. */
class CsvScanningTest {
    private static final String BY = "d:text,a:text,c:text";
    private static final int[] COLUMNS = {3, 0, 2};

    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(strings = {",\n", ",\r\n", ";\n", "\t\r\n", "|\r"})
    void agreesWithFastCsv(String dialect) throws IOException {
        char delimiter = dialect.charAt(0);
        String lineEnd = dialect.substring(1);
        for (int round = 0; round < 4; round++) {
            check(
                    delimiter,
                    lineEnd,
                    rows(delimiter, lineEnd, 12, 2),
                    IntStream.rangeClosed(1, 500).toArray());
        }
        check(delimiter, lineEnd, rows(delimiter, lineEnd, 3000, 2), 61, 1 << 16);
        check(delimiter, lineEnd, rows(delimiter, lineEnd, 3000, 200), 61, 1000, 1 << 16);
    }

    private static void check(char delimiter, String lineEnd, List<String> rows, int... blockSizes) throws IOException {
        String input = "a,b,c,d,e".replace(',', delimiter) + lineEnd + String.join(lineEnd, rows);
        Scan scan = new Scan(input, Format.CSV, BY, null, false);
        List<CsvRecord> parsed = CsvReader.builder()
                .fieldSeparator(delimiter)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .ofCsvRecord(input)
                .stream()
                .skip(1)
                .toList();
        assertThat(parsed).hasSameSizeAs(rows);
        List<Keyed> expected = IntStream.range(0, rows.size())
                .mapToObj(row -> scan.expect(
                        rows.get(row) + lineEnd,
                        IntStream.of(COLUMNS)
                                .mapToObj(column -> value(parsed.get(row), column))
                                .toList()))
                .toList();
        String last = rows.getLast();
        Scan faulty = new Scan(input + lineEnd + "\"x\"y" + lineEnd + last, Format.CSV, BY, null, true);
        for (int blockSize : blockSizes) {
            scan.assertRecords(blockSize, expected);
            assertThat(faulty.refusal(blockSize).line())
                    .isEqualTo(parsed.getLast().getStartingLineNumber()
                            + last.lines().count());
        }
    }

    private static String value(CsvRecord row, int column) {
        String text = column < row.getFieldCount() ? row.getField(column).replaceAll("\\A +| +\\z", "") : "";
        return text.isEmpty() ? null : text;
    }

    /** Rows of two to five cells. One cell in {@code rarity} has quotes. */
    private List<String> rows(char delimiter, String lineEnd, int count, int rarity) {
        List<String> plain = List.of("a", "b", " ", "\303\251", "\0", "seven77", "a cell of more than two words");
        List<String> quoted = List.of("a", " ", "\"\"", "\"\"", lineEnd, "" + delimiter, "more than a word");
        Supplier<String> cell = () -> random.nextInt(rarity) > 0
                ? text(plain)
                : random.nextInt(5) == 0 ? "5\"" + text(plain) : '"' + text(quoted) + '"';
        return Stream.generate(() -> Stream.generate(cell)
                        .limit(random.nextInt(4) == 0 ? random.nextInt(2, 6) : 5)
                        .collect(Collectors.joining("" + delimiter)))
                .filter(row -> !row.isBlank())
                .limit(count)
                .toList();
    }

    private String text(List<String> pieces) {
        return random.ints(random.nextInt(4), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
    }

    @Test
    void judgesAnyBytesAlikeWhereverBlocksEnd() throws IOException {
        List<String> pieces = List.of("a", "bb", ",", ",", "\"", "\"\"", "\"q\"", " ", "\n", "\r\n", "\r");
        for (int round = 0; round < 1500; round++) {
            String input =
                    "a,b,c,d\n" + Stream.generate(() -> text(pieces)).limit(8).collect(Collectors.joining());
            Scan scan = new Scan(input, Format.CSV, BY, ',', round % 2 == 0);
            Object inOneBlock = outcome(scan, 4096);
            for (int blockSize = 1; blockSize < input.length() - 6; blockSize++) {
                assertThat(outcome(scan, blockSize))
                        .as("%s in blocks of %d", input, blockSize)
                        .isEqualTo(inOneBlock);
            }
        }
    }

    private static Object outcome(Scan scan, int blockSize) throws IOException {
        try {
            return scan.records(blockSize);
        } catch (ProblemException e) {
            return e.problem();
        }
    }

    @Test
    void partsTextIntoFieldsAtRunsOfBlanks() throws IOException {
        List<String> pieces = List.of("a", "\"", "a-longer-word", " ", " ", "\t");
        List<String> lines = Stream.generate(() -> text(pieces) + text(pieces) + text(pieces))
                .limit(40)
                .toList();
        Scan scan = new Scan(String.join("\r\n", lines) + "\r\n", Format.TEXT, "2:text", null, false);
        List<Keyed> expected = lines.stream()
                .map(line -> scan.expect(
                        line + "\r\n",
                        Collections.singletonList(Stream.of(line.strip().split("[ \t]+"))
                                .skip(1)
                                .findFirst()
                                .orElse(null))))
                .toList();
        for (int blockSize = 1; blockSize < 300; blockSize++) {
            scan.assertRecords(blockSize, expected);
        }
    }
}
