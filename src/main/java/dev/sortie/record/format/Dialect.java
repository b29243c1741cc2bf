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
 * The syntax of an input. The delimiter, the line end and the comment prefix hold raw bytes, as ISO-8859-1 strings.
 *
 * @param delimiter what separates cells; {@link #BLANKS} for runs of spaces and tabs
 * @param quoted whether a double quote at a cell's start opens a quoted cell
 * @param lineEnd the input's first line end, which is appended to a last record that lacks one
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

    /** The path of the JSON array that holds the records; empty if the input itself is that array. */
    public List<String> rootPath() {
        return root == null ? List.of() : root.path();
    }

    /** The number of input lines in a block. In JSON that was converted to NDJSON, each blank line marks one input line. */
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

    public String decode(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, Objects.requireNonNullElse(charset, UTF_8));
    }

    /** Decodes raw bytes that are held as an ISO-8859-1 string. */
    public String decode(String bytes) {
        return decode(bytes.getBytes(ISO_8859_1), 0, bytes.length());
    }

    /** Converts a value from the input's charset to UTF-8, which the key types expect. */
    public void convertToUtf8(Value value) {
        if (charset != null && value.kind() == Value.Kind.TEXT) {
            byte[] text = decode(value.bytes(), value.from(), value.to()).getBytes(UTF_8);
            value.set(Value.Kind.TEXT, text, 0, text.length);
        }
    }

    public Dialect withFormat(Format newFormat) {
        return new Dialect(newFormat, delimiter, quoted, lineEnd, escape, comment, root, charset);
    }

    /** For JSON of any kind: the dialect of its result. */
    public Dialect asNdjson() {
        return new Dialect(Format.NDJSON, delimiter, quoted, lineEnd, escape, comment, null, charset);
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
