package dev.sortie.format;

/**
 * How records and cells are written.
 *
 * @param delimiter what parts cells; {@link #BLANKS} for runs of spaces and tabs
 * @param quoted whether a double quote at a cell's start opens a quoted cell
 * @param lineEnd the input's first line end, which a last record without one is given
 */
public record Dialect(Format format, char delimiter, boolean quoted, String lineEnd) {
    public static final char BLANKS = 0;

    /** The byte that ends a record: LF, or CR in a file that has no LF. */
    public byte terminator() {
        return (byte) lineEnd.charAt(lineEnd.length() - 1);
    }

    Dialect withDelimiter(char newDelimiter) {
        return new Dialect(format, newDelimiter, quoted, lineEnd);
    }
}
