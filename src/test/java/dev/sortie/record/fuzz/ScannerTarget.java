package dev.sortie.record.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sortie.engine.TestEngine;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;

/**
 * Makes a {@link Trial} of a fuzzer's bytes. The first few choose the request, and the rest are the body.
 *
 * @param dialects the parameters to choose from, each with a body in which every {@code @} stands for a value
 */
record ScannerTarget(List<Map.Entry<String, String>> dialects, List<String> fields, Reading.Oracle oracle)
        implements Targets.Target {
    /** For NDJSON, JSON arrays and pretty-printed JSON against Jackson. */
    static final ScannerTarget JSON = new ScannerTarget(
            List.of(
                    Map.entry(
                            "&format=ndjson",
                            "{\"a\":\"@\",\"b\":{\"c\":-1.5e3},\"a name of over 16 bytes\":[null,true]}\n".repeat(5)),
                    Map.entry(
                            "&format=ndjson",
                            "{\"\\u0061\": \"@\", \"d\": [0, \"\\n\\ud83d\\ude00\"]}\r\n\r\n{\"a\": @}\r\n {\"a\":NaN,\"a\":\"@\"}"),
                    Map.entry(
                            "&format=json",
                            "[\n  {\n    \"a\": \"@\",\n    \"d\": [1, \"\\\"]\"]\n  },\r\n  {\"a\": \"@\"}, 7, \"@\"\n]\n"),
                    Map.entry("&format=json", "{\n\t\"a\": \"@\"\n}{\"a\":\"@\",\"b\":{\"c\":false}}\n@ null"),
                    Map.entry(
                            "&format=ndjson&comment=//&footer=1",
                            "// a\n\036{\"a\":\"@\",\"b.c\":1}\n//\n{\"a\":\"@\"}\n\n{\"a\":\"@\"}\nend\n"),
                    Map.entry(
                            "&root=d",
                            "{\"a\":[{\"d\":[0]}],\n\"\\u0064\":[{\"a\":\"@\"},\n\"@\"],\"e\":\"]\"}\n{\"d\":[{\"a\":\"@\"}]}")),
            List.of("a", "b.c", "d.1", "", "0"),
            JsonOracle::read);

    /** For CSV and TSV, with the search for the header and the delimiter. */
    static final ScannerTarget TABLE = new ScannerTarget(
            List.of(
                    Map.entry(
                            "&format=csv",
                            "a,b,c\n\"@\",1,\"x\"\"y\"\n\n \"@\" ,\"two\nlines\"\n@,5\" pipe,a cell that takes the row past the end of its first sixty-four bytes,,\n"),
                    Map.entry("&format=csv", "\uFEFFsep=;\r\nTitle\r\n A ;b;c\r\n@;;x\r\n@;\"y\"\r\n@"),
                    Map.entry("&format=tsv", "a\tb\r@\t1\r@\t\"2\"\r@\r"),
                    Map.entry("&format=csv&quote=none&delimiter=|", "a|b\n@|\"\n@|2\n"),
                    Map.entry("&format=csv&delimiter= ", "a b\n\"@\" 1\n\"@\"  \n"),
                    Map.entry("&format=csv&header=false", "\"@\",1\n\"@\",2,3\n"),
                    Map.entry(
                            "&format=csv&delimiter=::&escape=backslash",
                            "a::b\n\"@\"::\"x\\\"::\n\\\\\"\n@:::\na::b\n@::1\n"),
                    Map.entry(
                            "&format=csv&comment=#&footer=2",
                            "# \"\na,b\n\"@\",\"\n# x\"\n#,\"\n\"@\",1\n\"@\",2\n,\n\"t\n\",3\n#\nend"),
                    Map.entry("&format=csv&header=2&charset=windows-1252", "a;b\nm;s\n@;\344\n@;\200\n@\n"),
                    Map.entry("&format=tsv", "## x\n#a\tb\n@\t\"1\n@\t2\"\n@\t3\n")),
            List.of("1", "a", "b", "3", "", "20", "1-2"),
            CellOracle::read);

    /** For lines of text, whole or split into fields. */
    static final ScannerTarget TEXT = new ScannerTarget(
            List.of(
                    Map.entry("&format=text", "@ one\n\n  @\t\ttwo \"three\n@"),
                    Map.entry("&format=text", "@\r\n@\r\n@\r\n"),
                    Map.entry("&format=text&header=true", "a b\r@ 1\r@ 2\r"),
                    Map.entry("&format=text&delimiter=:", "@:x:0\n@::\"\n@\n"),
                    Map.entry("&format=text", "# x\n@\ta b\n@\t\n@\t2\n"),
                    Map.entry("&format=text&record-end=nul&footer=1", "@ x\ny\0@\r\0@\0end\0")),
            List.of("1", "", "2", "3", "a", "2-3"),
            CellOracle::read);

    private static final int CHOICES = 7;
    private static final List<String> MODIFIERS = List.of("", ":desc", ":nulls-first", ":ignore-case");

    /** Types, each with values for it. */
    private static final List<List<String>> TYPES = List.of(
            List.of(":text", "a value of more than two words", "é", "b"),
            List.of("", "10", "-9.50e3", "0.001"),
            List.of("", "2024-01-31T21:05:07.25+01:00", "2024-02-29", "pending"),
            List.of("", "$1,234.50", "N/A", "$12"),
            List.of("", "31.1.2024", "3-Jan-2024 9:05 PM", "13/04/2029"),
            List.of(":number", "12345678901234567890", "1 234.5", "-Infinity"),
            List.of(":number(decimal-comma,kg)", "1.234,5 kg", "7", "0,5"),
            List.of(":number(either-mark)", "7.5", "7,5", "12%"),
            List.of(":time", "Wed, 31 Jan 2024 21:05:07 GMT", "January 31, 2024", "2024/01/31"),
            List.of(":time(month-first,from-1950)", "03/04/29", "1/2/1999 12:00 AM", "Jan 2024"),
            List.of(":time(dd/MM/yyyy HH:mm)", "31/01/2024 21:05", "01/02/1969 00:00", "-"),
            List.of(":text(de)", "Äpfel", "Straße", "zebra"),
            List.of(":natural", "r10", "R02", "r2.5"),
            List.of(":semver", "v1.4.0-rc.2+b7", "1.10.0", "1.4.0"),
            List.of(":ip", "10.0.0.1/8", "::ffff:1.2.3.4", "2001:db8::1"),
            List.of(":size", "1.5M", "900 KiB", "12"));

    private static TestEngine testEngine;

    @Override
    public void test(byte[] data) throws Exception {
        if (data.length < CHOICES) {
            return;
        }
        if (testEngine == null) {
            testEngine = new TestEngine(Files.createTempDirectory("data"), TestEngine.settings(16 << 20, 1, 8, 4096));
        }
        String by = choose(fields, data[1]) + choose(TYPES, data[2]).getFirst() + choose(MODIFIERS, data[3]);
        String second = choose(List.of("", "," + choose(fields, data[4] >> 1) + ":text"), data[4]);
        String dialect = choose(dialects, data[0]).getKey();
        // The oracles know nothing of totals.
        String query = "by=" + (by.isEmpty() ? ":asc" : by) + second + dialect
                + (dialect.contains("footer") ? "" : "&footer=0") + choose(List.of("", "&invalid=last"), data[5]);
        new Trial(testEngine, query, new String(data, CHOICES, data.length - CHOICES, ISO_8859_1), (data[6] & 0xFF) + 1)
                .check(oracle);
    }

    private static <T> T choose(List<T> choices, int choice) {
        return choices.get(Math.floorMod(choice, choices.size()));
    }

    /** A body in each dialect for each type. */
    @Override
    public List<String> seeds() {
        List<String> seeds = new ArrayList<>();
        for (int dialect = 0; dialect < dialects.size(); dialect++) {
            for (int type = 0; type < TYPES.size(); type++) {
                String body = dialects.get(dialect).getValue();
                for (int value = 0; body.contains("@"); value++) {
                    body = body.replaceFirst(
                            "@", Matcher.quoteReplacement(TYPES.get(type).get(1 + value % 3)));
                }
                int[] choices = {dialect, 0, type, 0, type, type + dialect, 7 * type};
                seeds.add(new String(choices, 0, CHOICES) + body);
            }
        }
        return seeds;
    }
}
