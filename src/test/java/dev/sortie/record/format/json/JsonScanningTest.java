package dev.sortie.record.format.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.record.format.Format;
import dev.sortie.record.fuzz.JsonOracle;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.KeyParser;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.Value;
import dev.sortie.record.reader.Scan;
import dev.sortie.record.reader.Scan.Keyed;
import dev.sortie.runtime.error.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** NDJSON is accepted and refused as Jackson does it, and its keys have the values that Jackson finds. */
class JsonScanningTest {
    private static final List<String> PATHS = List.of("a", "b.c", "d.1", "b.a.0");
    private static final String BY = PATHS.stream().map(path -> path + ":text").collect(Collectors.joining(","));
    private static final List<Field> FIELDS =
            KeyParser.parse(BY).stream().map(KeySpec::field).toList();
    private static final String MUTATIONS = "{}[]\",:\\ \t\r\0\037/019-+.eEabcdutnx";

    /** Lines of one shape, in which S stands for a string and N for a number. */
    private static final List<String> TEMPLATES = List.of(
            "{\"id\":N,\"a\":S,\"b\":{\"x\":true,\"c\":N},\"d\":[S,S],\"a-name-of-more-than-16-bytes\":null}",
            "{\"a\": N, \"note\": S, \"b\": {\"c\": S, \"a\": [N, false]}, \"e\": {}, \"f\": []}",
            "{\"a\":S,\"b\":{\"c\":N},\"a\":N,\"b\":{\"a\":[S]}}",
            " {\"\\u0061\":S,\"d\":[null,true,N]} ",
            "{\"a\":N}");

    private final Random random = new Random(1);

    @Test
    void findsTheValuesOfValidLines() throws IOException {
        List<String> lines = Stream.generate(() -> object(3)).limit(4000).toList();
        assertThat(check(lines, "\n", 4096)).isGreaterThan(2000);
    }

    @Test
    void judgesMutatedLines() throws IOException {
        List<String> lines = Stream.generate(() -> mutate(random.nextInt(9) == 0 ? value(1) : object(2)))
                .limit(20_000)
                .toList();
        assertThat(check(lines, "\n", 1 << 16)).isBetween(2000L, 15_000L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void noticesOneMutatedLineAmongManyOfOneShape(String lineEnd) throws IOException {
        for (String template : TEMPLATES) {
            List<String> lines = IntStream.range(0, 6000)
                    .mapToObj(index -> index > 300 && index % (index < 3000 ? 40 : 4) == 0
                            ? mutate(fill(template))
                            : fill(template))
                    .toList();
            assertThat(check(lines, lineEnd, 1 << 16)).isBetween(5000L, 5950L);
        }
    }

    @Test
    void noticesAChangeOfAnyByteOfARepeatedLine() throws IOException {
        for (String template : TEMPLATES) {
            String line = template.replace("N", "-10.5e3").replace("S", "\"some text\"");
            List<String> lines = new ArrayList<>(Collections.nCopies(200, line));
            for (int at = 0; at < line.length(); at++) {
                for (char replacement : MUTATIONS.toCharArray()) {
                    lines.addAll(
                            List.of(line.substring(0, at) + replacement + line.substring(at + 1), line, line, line));
                }
                lines.addAll(List.of(line.substring(0, at), line, line, line));
            }
            assertThat(check(lines, "\n", 1 << 14)).isLessThan(lines.size());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void doesNotDependOnWhereBlocksEnd(String lineEnd) throws IOException {
        List<String> lines = new ArrayList<>(List.of(object(2), "", " \t", object(2), "{\"a\":\"cut"));
        Stream.generate(() -> fill(TEMPLATES.getFirst())).limit(8).forEach(lines::add);
        assertThat(check(lines, lineEnd, IntStream.rangeClosed(1, 1200).toArray()))
                .isGreaterThanOrEqualTo(8);
    }

    @Test
    void refusesNestingBeyondAThousand() throws IOException {
        String input = "[".repeat(1000) + "]".repeat(1000) + "\n\n" + "[".repeat(1001) + "]".repeat(1001);
        Problem problem = new Scan(input, Format.NDJSON, "a:text", null, false).refusal(64);

        assertThat(problem.line()).isEqualTo(3);
        assertThat(problem.detail()).contains("nested");
    }

    /** Returns how many of the lines are valid. The last is given no line end. */
    private static long check(List<String> lines, String lineEnd, int... blockSizes) throws IOException {
        Scan scan = new Scan("{}" + lineEnd + bytes(String.join(lineEnd, lines)), Format.NDJSON, BY, null, true);
        List<Keyed> expected = Stream.concat(Stream.of("{}"), lines.stream())
                .filter(line -> !line.matches("[ \t\r]*"))
                .map(line -> judge(scan, bytes(line) + lineEnd))
                .toList();
        for (int blockSize : blockSizes) {
            scan.assertRecords(blockSize, expected);
        }
        return expected.stream()
                .filter(each -> !each.equals(Keyed.invalid(each.record())))
                .count();
    }

    private static Keyed judge(Scan scan, String record) {
        List<Value> values = JsonOracle.values(record, FIELDS);
        return values == null || values.stream().anyMatch(value -> value.kind() == Value.Kind.COMPOUND)
                ? Keyed.invalid(record)
                : scan.expect(
                        record, values.stream().map(JsonScanningTest::text).toList());
    }

    private static String text(Value value) {
        return value.kind() == Value.Kind.MISSING || value.kind() == Value.Kind.NULL
                ? null
                : new String(value.bytes(), value.from(), value.to() - value.from(), ISO_8859_1);
    }

    private static String bytes(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    private String mutate(String line) {
        int at = random.nextInt(line.length() + 1);
        String inserted = random.nextInt(4) == 0 ? "" : "" + MUTATIONS.charAt(random.nextInt(MUTATIONS.length()));
        return line.substring(0, at) + inserted + line.substring(Math.min(line.length(), at + random.nextInt(3)));
    }

    private String fill(String template) {
        return template.chars()
                .mapToObj(character ->
                        character == 'S' ? string() : character == 'N' ? number() : Character.toString(character))
                .collect(Collectors.joining());
    }

    private String object(int depth) {
        return Stream.generate(() -> space()
                        + '"'
                        + oneOf("a", "b", "b", "c", "d", "1", "\\u0061", "ab", "")
                        + '"'
                        + space()
                        + ':'
                        + space()
                        + value(depth - 1)
                        + space())
                .limit(random.nextInt(5))
                .collect(Collectors.joining(",", "{", space() + "}"));
    }

    private String value(int depth) {
        return switch (random.nextInt(depth > 0 ? 5 : 3)) {
            case 0 -> string();
            case 1 -> number();
            case 2 -> oneOf("true", "false", "null", "NaN", "Infinity", "-Infinity");
            case 3 -> object(depth);
            default ->
                Stream.generate(() -> space() + value(depth - 1))
                        .limit(random.nextInt(4))
                        .collect(Collectors.joining(",", "[", "]"));
        };
    }

    private String string() {
        String special =
                oneOf("\\\"", "\\\\", "\\n\\/\\b\\f\\r\\t", "\\u0000", "\\u00E9", "\\ud83d\\ude00", "é€", "},");
        return '"' + "t".repeat(random.nextInt(20)) + (random.nextInt(6) == 0 ? special : "") + oneOf("", "z") + '"';
    }

    private String number() {
        return oneOf("", "", "-")
                + (random.nextLong() >>> random.nextInt(1, 64))
                + oneOf("", "", ".50", "e7", ".0E-12");
    }

    private String space() {
        return oneOf("", "", "", "", " ", "\t ");
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
