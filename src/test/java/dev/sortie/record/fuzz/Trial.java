package dev.sortie.record.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sortie.engine.Body;
import dev.sortie.engine.TestEngine;
import dev.sortie.record.format.Header;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.OnInvalid;
import dev.sortie.record.fuzz.Reading.Row;
import dev.sortie.record.key.KeyBuffer;
import dev.sortie.record.key.KeyParser;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.key.Value;
import dev.sortie.record.reader.KeyExtractor;
import dev.sortie.record.reader.Scan;
import dev.sortie.record.reader.Scan.Keyed;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs one input through the scanner and the whole engine, and compares both with an oracle: the same records, values and
 * order, or an error on the same line, for any block size. Strings hold raw bytes, as ISO-8859-1.
 */
final class Trial {
    private static final Pattern COMPRESSED_OR_WIDE = Pattern.compile(
            "\\x1F\\x8B|\\(\\xB5/\\xFD|[P-_]\\*M\\x18|\\xFF\\xFE|(\\x00\\x00)?\\xFE\\xFF|\\xFD7zXZ|BZh|PK|\\x04\"M");
    private static final Pattern DECIMAL = Pattern.compile("-?[0-9]+(\\.[0-9]+)?([eE][-+]?[0-9]{1,4})?");
    private static final int ONE_BLOCK = 8 << 10;

    private final TestEngine testEngine;
    private final String query;
    private final String input;
    private final int chunk;

    /** The chunk is the size both of a block and of a read from the body. */
    Trial(TestEngine testEngine, String query, String input, int chunk) {
        this.testEngine = testEngine;
        this.query = query;
        this.input = input;
        this.chunk = chunk;
    }

    void check(Reading.Oracle oracle) throws Exception {
        Object sorted = outcome(() -> testEngine
                .sort(query, new Body(trickle(), chunk % 2 == 0 ? -1 : input.length(), ""))
                .text());
        if (COMPRESSED_OR_WIDE.matcher(input).lookingAt()) {
            return;
        }
        Object inferred =
                outcome(() -> new Scan(input, TestEngine.request(query).options()));
        if (!(inferred instanceof Scan scan)) {
            agree("the error from inference", sorted, inferred);
            return;
        }
        Layout layout = scan.layout();
        String header = layout.header().text();
        agree("the header is the input's start", (input + layout.dialect().lineEnd()).startsWith(header), true);
        agree(
                "Sortie-Order, read as by",
                KeyParser.parse(layout.order()),
                layout.keys().stream().map(SortKey::spec).toList());
        Object scanned = outcome(() -> scan.records(chunk));
        agree("the scan in small blocks", scanned, outcome(() -> scan.records(ONE_BLOCK)));
        if (scanned instanceof Problem) {
            agree("the engine's error", sorted, scanned);
        }
        Reading reading = oracle.read(input.substring(Math.min(header.length(), input.length())), layout);
        if (reading == Reading.MALFORMED) {
            agree(
                    "malformed input is noticed",
                    !(scanned instanceof List<?> records) || records.stream().anyMatch(each -> isInvalid((Keyed) each)),
                    true);
        } else if (reading != Reading.UNSPECIFIED) {
            int footerRows = TestEngine.request(query).options().footerRows();
            // A footer keeps what the oracle would reject or drop: a quoting error, or a copy of the header.
            String namesRow = layout.header().namesRow();
            boolean repeatsHeader = namesRow != null && input.indexOf(namesRow, header.length()) >= 0;
            if (footerRows == 0 || (reading.lostAt() == 0 && !repeatsHeader)) {
                checkAgainst(reading, footerStart(reading.rows(), footerRows, layout), layout, scanned, sorted);
            }
        }
    }

    private static String withComments(Header header, String comments) {
        String row = header.namesRow();
        int at = row != null && row.startsWith("#")
                ? header.text().lastIndexOf(row)
                : header.text().length();
        return new StringBuilder(header.text()).insert(at, comments).toString();
    }

    private static int footerStart(List<Row> rows, int footerRows, Layout layout) {
        int start = rows.size();
        for (int index = rows.size() - 1, left = footerRows; index >= 0 && left > 0; index--) {
            String text = rows.get(index).text().replace(layout.dialect().delimiter(), "");
            if (!text.replace("\"\"", "").replace("\0", "").isBlank()) {
                start = index;
                left--;
            }
        }
        return start;
    }

    private void checkAgainst(Reading reading, int footerStart, Layout layout, Object scanned, Object sorted) {
        List<Row> rows = reading.rows().subList(0, footerStart);
        String footer = reading.rows().stream().skip(footerStart).map(Row::text).collect(Collectors.joining());
        boolean recordIsKey = new KeyExtractor(layout, ONE_BLOCK).recordIsKey();
        List<Keyed> expected = new ArrayList<>();
        long refusedAt = reading.lostAt();
        for (Row row : rows) {
            Keyed keyed = keyed(row, layout);
            if (isInvalid(keyed) && layout.invalid() == OnInvalid.FAIL) {
                refusedAt = row.line();
                break;
            }
            expected.add(
                    recordIsKey
                            ? new Keyed(
                                    row.text(),
                                    HexFormat.of()
                                            .formatHex(
                                                    Reading.content(row.text()).getBytes(ISO_8859_1)))
                            : keyed);
        }
        if (refusedAt > 0) {
            agree(
                    "the line refused",
                    scanned instanceof Problem problem ? problem.line() : scanned,
                    layout.header().lines() + refusedAt);
            return;
        }
        agree("the records and keys", scanned, expected);
        checkNumbers(rows, expected, layout.keys().getFirst());
        if (expected.stream().anyMatch(each -> !isInvalid(each)) && lacksAField(rows, layout)) {
            agree(
                    "a field that no record has is refused",
                    sorted instanceof Problem problem && problem.key() != null,
                    true);
        } else {
            agree(
                    "the result",
                    sorted,
                    expected.stream()
                            .sorted(Comparator.comparing(Keyed::key))
                            .map(Keyed::record)
                            .collect(
                                    Collectors.joining("", withComments(layout.header(), reading.comments()), footer)));
        }
    }

    /** Each value is encoded from an array of its own, so a key that depends on the bytes around its value will differ. */
    private static Keyed keyed(Row row, Layout layout) {
        if (row.values() == null) {
            return Keyed.invalid(row.text());
        }
        KeyBuffer key = new KeyBuffer();
        try {
            for (int index = 0; index < row.values().size(); index++) {
                layout.keys().get(index).append(row.values().get(index), false, key);
            }
        } catch (ProblemException _) {
            return Keyed.invalid(row.text());
        }
        return new Keyed(row.text(), HexFormat.of().formatHex(key.bytes(), 0, key.length()));
    }

    /** Plain numbers under a first key of numbers are in the order that BigDecimal gives them. */
    private void checkNumbers(List<Row> rows, List<Keyed> keyed, SortKey key) {
        if (!key.type().toString().equals("number")) {
            return;
        }
        BigDecimal last = null;
        String lastKey = null;
        for (int index = 0; index < rows.size(); index++) {
            if (!isInvalid(keyed.get(index))
                    && DECIMAL.matcher(rows.get(index).values().getFirst().text())
                            .matches()) {
                BigDecimal number =
                        new BigDecimal(rows.get(index).values().getFirst().text());
                int order =
                        last == null ? 0 : number.compareTo(last) * (key.spec().descending() ? -1 : 1);
                if (order != 0) {
                    agree(
                            "the order of numbers",
                            Integer.signum(keyed.get(index).key().compareTo(lastKey)),
                            order);
                }
                last = number;
                lastKey = keyed.get(index).key();
            }
        }
    }

    private static boolean lacksAField(List<Row> rows, Layout layout) {
        return IntStream.range(0, layout.keys().size())
                .anyMatch(key -> rows.stream()
                        .allMatch(row ->
                                row.values() == null || row.values().get(key).kind() == Value.Kind.MISSING));
    }

    private static boolean isInvalid(Keyed keyed) {
        return keyed.equals(Keyed.invalid(keyed.record()));
    }

    private InputStream trickle() {
        return new ByteArrayInputStream(input.getBytes(ISO_8859_1)) {
            @Override
            public int read(byte[] bytes, int from, int length) {
                return super.read(bytes, from, Math.min(length, chunk));
            }
        };
    }

    /** The call's result, or the problem that it throws. Any other exception is a fuzzer finding. */
    private static Object outcome(Callable<?> action) throws Exception {
        try {
            return action.call();
        } catch (ProblemException e) {
            return e.problem();
        }
    }

    /** AssertJ would double the time that each fuzzer takes to start. */
    private void agree(String what, Object actual, Object expected) {
        if (!actual.equals(expected)) {
            String report = "%s: %s in chunks of %d on <%s> gives <%s> instead of <%s>"
                    .formatted(what, query, chunk, input, actual, expected);
            throw new AssertionError(report.replace("\r", "\\r").replace("\n", "\\n"));
        }
    }
}
