package dev.sortie.record.format;

import dev.sortie.record.key.Field;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What stands above the records, and stays there.
 *
 * @param text its bytes, one to a character: a byte order mark, a preamble, title rows, and the row of names with its line end
 * @param lines the lines that it takes
 * @param names the names of the columns; none if there is no such row
 * @param namesRow the bytes of the row of names without its line end, if a later copy of that row is to be dropped
 * @param refusesComments whether a record that starts with {@code #} is refused, because it may be a comment like those above
 */
public record Header(
        String text,
        int lines,
        List<String> names,
        @Nullable String namesRow,
        boolean refusesComments) {
    /** What starts the lines of a preamble, unless the request declares another prefix. */
    public static final String COMMENT_PREFIX = "#";

    /** That of UTF-8, one byte to a character. */
    public static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

    public static final Header NONE = new Header("", 0, List.of(), null, false);

    /** A header of these names that takes no room in the input. */
    public static Header of(List<String> names) {
        return new Header("", 0, names, null, false);
    }

    /** The columns that a field stands for: by exact name, else loosely by name, else by number. */
    public Columns columnsOf(Field field) {
        int named = field.isWholeRecord() ? -1 : columnNamed(field);
        return named >= 0 ? new Columns(named, named) : Columns.numberedBy(field);
    }

    /** The column with the field's name, from 0, or -1. */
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
        return stripped.length() > 1 && stripped.startsWith(COMMENT_PREFIX)
                ? stripped.substring(1).strip()
                : stripped;
    }

    public Header withNames(List<String> newNames, @Nullable String newRow) {
        return new Header(text, lines, newNames, newRow, refusesComments);
    }
}
