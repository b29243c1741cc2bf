package dev.sortie.record.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.record.key.Field;
import dev.sortie.record.key.Value;
import dev.sortie.runtime.memory.Swar;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How records and cells are written. The delimiter, the line end and the comment prefix have one byte to a character.
 *
 * @param delimiter what separates cells; {@link #BLANKS} for runs of spaces and tabs
 * @param quoted whether a double quote at a cell's start opens a quoted cell
 * @param lineEnd the input's first line end, which a last record without one is given
 * @param escape null unless the request declares it
 * @param comment the prefix of lines that are not records
 * @param root the path of the array that holds the records of a JSON document
 * @param charset null for UTF-8
 */
public record Dialect(
        Format format,
        String delimiter,
        boolean quoted,
        String lineEnd,
        @Nullable Escape escape,
        @Nullable String comment,
        @Nullable Field root,
        @Nullable Charset charset) {
    public static final String BLANKS = "\0";
    public static final String TAB = "\t";
    public static final String NUL = "\0";

    /** The byte that ends a record: LF, CR in a file that has no LF, or NUL. */
    public byte terminator() {
        return (byte) lineEnd.charAt(lineEnd.length() - 1);
    }

    /** The steps to the array of records; none if the input is that array. */
    public List<String> rootPath() {
        return root == null ? List.of() : root.path();
    }

    /** The lines of the source that a block stands for. Of converted JSON, those are its blank lines. */
    public int linesIn(Block block) {
        byte[] bytes = block.bytes();
        if (format != Format.JSON) {
            return Swar.count(bytes, 0, block.length(), terminator());
        }
        int blank = 0;
        long terminators = Swar.repeat(terminator());
        for (int at = 0; at < block.length(); at = Swar.find(bytes, at, terminators) + 1) {
            blank += bytes[at] == terminator() ? 1 : 0;
        }
        return blank;
    }

    public boolean splitsAtBlanks() {
        return delimiter.equals(BLANKS);
    }

    /** Whether a row holds nothing but delimiters, empty quotes and white space. */
    public boolean isBlankRow(String row) {
        return row.replace(delimiter, "").replace("\"\"", "").replace(NUL, "").isBlank();
    }

    /** The text that some bytes of the input stand for. */
    public String decode(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, Objects.requireNonNullElse(charset, UTF_8));
    }

    /** The text that a string with one byte to a character stands for. */
    public String decode(String bytes) {
        return decode(bytes.getBytes(ISO_8859_1), 0, bytes.length());
    }

    /** Points a value at its text in UTF-8, which is what the key types read. */
    public void convertToUtf8(Value value) {
        if (charset != null && value.kind() == Value.Kind.TEXT) {
            byte[] text = decode(value.bytes(), value.from(), value.to()).getBytes(UTF_8);
            value.set(Value.Kind.TEXT, text, 0, text.length);
        }
    }

    public Dialect withFormat(Format newFormat) {
        return new Dialect(newFormat, delimiter, quoted, lineEnd, escape, comment, root, charset);
    }

    public Dialect withLineEnd(String newLineEnd) {
        return new Dialect(format, delimiter, quoted, newLineEnd, escape, comment, root, charset);
    }

    public Dialect withoutQuotes() {
        return new Dialect(format, delimiter, false, lineEnd, null, comment, root, charset);
    }

    public Dialect withoutComments() {
        return new Dialect(format, delimiter, quoted, lineEnd, escape, null, root, charset);
    }
}
