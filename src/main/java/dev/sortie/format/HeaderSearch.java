package dev.sortie.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sortie.key.Field;
import dev.sortie.problem.Category;
import dev.sortie.problem.Problem;
import dev.sortie.problem.ProblemException;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a table's delimiter and header in its opening rows, by trying each delimiter that it may have. */
final class HeaderSearch {
    private static final int ROWS = 20;

    /** A name costs the heap some fifty bytes, however short it is. */
    private static final int MOST_COLUMNS = 100_000;

    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
    private static final Pattern CONTROL = Pattern.compile("[\\x00-\\x08\\x0E-\\x1F]");

    private final Opening opening;
    private final List<Field> named;
    private final boolean hasHeader;

    /** The row with the most filled cells under any delimiter, which is probably the header if no row has the names. */
    private List<String> fullestRow = List.of();

    private int mostRows;
    private @Nullable ProblemException fault;

    /** Room for the opening, which the searches under all delimiters share. */
    private @Nullable Block block;

    /** A dialect, and the header that the input has in it. */
    record Finding(Dialect dialect, Header header, long filledCells) {}

    HeaderSearch(Opening opening, ReadOptions options, boolean hasHeader) {
        this.opening = opening;
        this.hasHeader = hasHeader;
        this.named = options.fields().stream()
                .filter(field -> field.columnNumber() == 0)
                .toList();
    }

    /** Takes the dialect's delimiter as given, or else the one that gives the header the most cells. */
    Finding find(Dialect dialect, boolean delimiterKnown) throws IOException {
        if (!hasHeader
                && !named.isEmpty()
                && opening.text().length() > opening.mark().length()) {
            throw Category.BAD_DATA
                    .because("by names the column "
                            + Problem.quote(named.getFirst().name()) + ", but the input is read"
                            + " as " + dialect.format() + " with no header. Give a column number, format=csv,"
                            + " format=ndjson or header=true.")
                    .forKey(named.getFirst().toString());
        }
        Finding best = null;
        for (char delimiter : delimiterKnown ? List.of(dialect.delimiter()) : DELIMITERS) {
            // A delimiter that does not occur gives one cell, which beats nothing.
            boolean mayWin = best == null || opening.text().indexOf(delimiter) >= 0;
            Finding found = mayWin && (hasHeader || !delimiterKnown) ? search(dialect.withDelimiter(delimiter)) : null;
            if (found != null && (best == null || found.filledCells() > best.filledCells())) {
                best = found;
            }
        }
        if (hasHeader) {
            checkWidth(best != null ? best.header().names() : fullestRow);
            return best != null ? best : withoutMatch(dialect);
        }
        return new Finding(best != null ? best.dialect() : dialect, new Header(opening.mark(), 0, List.of()), 0);
    }

    private static void checkWidth(List<String> names) {
        if (names.size() > MOST_COLUMNS) {
            throw Category.BAD_DATA
                    .because("The header has more than " + MOST_COLUMNS
                            + " columns. Add header=false if it is a row of data.")
                    .pastLimit(MOST_COLUMNS);
        }
    }

    private @Nullable Finding search(Dialect dialect) throws IOException {
        int mark = opening.mark().length();
        int length = opening.text().length() - mark;
        if (block == null) {
            block = new Block(opening.whole() ? length + 1 : length, _ -> {});
        }
        new BlockCutter(opening.from(mark), dialect, length + 1).next(block);
        RowScanner scanner = RowScanner.forColumns(dialect, new Header("", 0, List.of()), List.of(Field.WHOLE_RECORD));
        scanner.begin(block);
        long filledAbove = 0;
        try {
            for (int row = 1; row <= ROWS && scanner.next() && (opening.whole() || scanner.end <= length); row++) {
                List<String> cells = scanner.cells(MOST_COLUMNS + 1);
                long filled = filled(cells);
                mostRows = Math.max(mostRows, row);
                fullestRow = filled > filled(fullestRow) ? cells : fullestRow;
                Header header = new Header("", scanner.lines, cells);
                boolean announcesDelimiter = opening.text().startsWith("sep=", mark + scanner.start);
                if (filled > filledAbove
                        && !announcesDelimiter
                        && named.stream().allMatch(field -> header.columnNamed(field) >= 0)) {
                    String text = opening.mark() + new String(block.bytes(), 0, scanner.end, ISO_8859_1);
                    return new Finding(dialect, new Header(text, scanner.lines, cells), filled);
                }
                filledAbove = announcesDelimiter ? filledAbove : Math.max(filledAbove, filled);
            }
        } catch (ProblemException e) {
            fault = fault == null ? e : fault;
        }
        return null;
    }

    /** An input with no records has nothing to be wrong about; any other is refused. */
    private Finding withoutMatch(Dialect dialect) {
        new FormatDetector(opening).refuseIfJsonUnderRemark();
        if (!named.isEmpty()
                && fullestRow.stream().anyMatch(cell -> CONTROL.matcher(cell).find())) {
            throw Category.BAD_DATA
                    .because("No header names the column "
                            + Problem.quote(named.getFirst().name())
                            + ", and the input holds control characters, so it is probably binary, or UTF-16 without"
                            + " a byte order mark. Send CSV, JSON or text in UTF-8.")
                    .forKey(named.getFirst().toString());
        }
        if (fault != null && fullestRow.size() <= 1) {
            throw fault;
        }
        if (mostRows <= 1 && fault == null && opening.whole()) {
            String text = mostRows == 0 ? opening.mark() : opening.text();
            return new Finding(dialect, new Header(text, (int) text.lines().count(), fullestRow), 0);
        }
        if (named.isEmpty() || fullestRow.isEmpty()) {
            throw Category.BAD_DATA.because("No header was found in the first " + ROWS + " rows or " + Opening.LENGTH
                    + " bytes. Add header=false if there is none.");
        }
        Header likely = new Header("", 0, fullestRow);
        throw named.stream()
                .filter(field -> likely.columnNamed(field) < 0)
                .findFirst()
                .map(field -> Layout.noSuchField(field, fullestRow))
                .orElseGet(() -> Category.BAD_DATA.because("No row that holds the names in by has more filled cells"
                        + " than the rows above it, so none can be told for the header. Remove the rows above it."));
    }

    private static long filled(List<String> cells) {
        return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }
}
