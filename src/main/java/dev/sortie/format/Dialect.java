package dev.sortie.format;

import dev.sortie.key.Words;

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

    /** The lines of the source that a block stands for. Of converted JSON, those are its blank lines. */
    public int linesIn(Block block) {
        byte[] bytes = block.bytes();
        if (format != Format.JSON) {
            return Words.count(bytes, 0, block.length(), terminator());
        }
        int blank = 0;
        long terminators = Words.repeat(terminator());
        for (int at = 0; at < block.length(); at = Words.find(bytes, at, terminators) + 1) {
            blank += bytes[at] == terminator() ? 1 : 0;
        }
        return blank;
    }

    Dialect withDelimiter(char newDelimiter) {
        return new Dialect(format, newDelimiter, quoted, lineEnd);
    }
}
