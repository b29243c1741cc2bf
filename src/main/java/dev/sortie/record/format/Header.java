package dev.sortie.record.format;

import dev.sortie.record.key.Field;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Everything above the first record, which stays on top of the result.
 *
 * @param text the raw bytes, as an ISO-8859-1 string: any byte order mark, comments and titles, and the row of column names
 * @param lines the number of lines in {@code text}
 * @param names the column names; empty if no row has them
 * @param namesRow the raw row of column names without its line end; null unless later copies of it are to be dropped
 * @param refusesComments whether a record that starts with {@code #} is an error, because the input began with such
 *     comments
 */
public record Header(
        String text,
        int lines,
        List<String> names,
        @Nullable String namesRow,
        boolean refusesComments) {
    /** The prefix of comments at the top of an input, unless the request declares another. */
    public static final String COMMENT_PREFIX = "#";

    /** The three bytes of UTF-8's byte order mark. */
    public static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

    public static final Header NONE = new Header("", 0, List.of(), null, false);

    /** A header with no text, for looking up names. */
    public static Header of(List<String> names) {
        return new Header("", 0, names, null, false);
    }

    /** Resolves a field to columns: by name if a column has it, and otherwise as a number or a range. */
    public Columns columnsOf(Field field) {
        int named = field.isWholeRecord() ? -1 : columnNamed(field);
        return named >= 0 ? new Columns(named, named) : Columns.numberedBy(field);
    }

    /** The index of the column with the field's name, or -1. An exact match beats one that ignores case and spaces. */
    public int columnNamed(Field field) {
        String name = field.name();
        String bare = bare(name);
        return names.contains(name)
                ? names.indexOf(name)
                : IntStream.range(0, names.size())
                        .filter(column -> bare(names.get(column)).equalsIgnoreCase(bare))
                        .findFirst()
                        .orElse(-1);
    }

    /** A name without its outer spaces, and without the {@code #} that starts a header such as VCF's. */
    private static String bare(String name) {
        String stripped = name.strip();
        boolean marked = stripped.length() > 1 && stripped.startsWith(COMMENT_PREFIX);
        return marked ? stripped.substring(1).strip() : stripped;
    }

    public Header withNames(List<String> newNames, @Nullable String newRow) {
        return new Header(text, lines, newNames, newRow, refusesComments);
    }
}
