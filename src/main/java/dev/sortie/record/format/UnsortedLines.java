package dev.sortie.record.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sortie.runtime.error.ErrorCode;

/**
 * The lines that go above and below the sorted records, as ISO-8859-1 strings of raw bytes. They are held in memory.
 *
 * @param top the comments and, after {@link #under}, the header
 * @param footer the rows that {@code footer=N} keeps at the bottom
 * @param footerRows the number of rows in the footer that are not blank
 */
public record UnsortedLines(String top, String footer, int footerRows) {
    public static final UnsortedLines NONE = new UnsortedLines("", "", 0);

    /** The limit on the comments and footers of all parts together. The header does not count. */
    static final int MAX_BYTES = 1 << 20;

    public UnsortedLines plus(UnsortedLines later) {
        return new UnsortedLines(top + later.top, footer + later.footer, footerRows + later.footerRows);
    }

    /** Puts the header above the comments, except for a last line that is a comment with column names, as in VCF. */
    public UnsortedLines under(Header header) {
        String text = header.text();
        int at = text.length();
        if (header.namesRow() != null) {
            at = top.startsWith("#") && header.namesRow().startsWith("#") ? text.lastIndexOf(header.namesRow()) : at;
        } else if (header.names().isEmpty() && top.startsWith("##")) {
            int lastLine = text.lastIndexOf('\n', at - 2) + 1;
            at = text.startsWith("#", lastLine) && !text.startsWith("##", lastLine) ? lastLine : at;
        }
        return new UnsortedLines(text.substring(0, at) + top + text.substring(at), footer, footerRows);
    }

    public int length() {
        return top.length() + footer.length();
    }

    public byte[] topBytes() {
        return top.getBytes(ISO_8859_1);
    }

    public byte[] footerBytes() {
        return footer.getBytes(ISO_8859_1);
    }

    public static void checkLength(long length) {
        if (length > MAX_BYTES) {
            throw ErrorCode.LIMIT_EXCEEDED
                    .because("The comments below the header and the footer take more than " + MAX_BYTES
                            + " bytes. Remove the comments, as grep -v does.")
                    .pastLimit(MAX_BYTES);
        }
    }
}
