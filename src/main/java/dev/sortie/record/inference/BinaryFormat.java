package dev.sortie.record.inference;

import dev.sortie.record.format.Dialect;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.util.regex.Pattern;

/** Binary formats that users send by mistake, each with the magic number that it has after decompression. */
enum BinaryFormat {
    ZIP("PK(\\x03\\x04|\\x05\\x06)", "a zip archive or an Excel workbook", "Extract it, or save the sheet as CSV"),
    XLS("\\xD0\\xCF\\x11\\xE0", "an Excel workbook or another Office file", "Save the sheet as CSV"),
    PARQUET("PAR1\\x15", "a Parquet file", "Export it as CSV or NDJSON"),
    SQLITE("SQLite format 3\\x00", "an SQLite database", "Export a table as CSV"),
    PDF("%PDF-\\d\\.\\d[\\r\\n]", "a PDF document", "Export its table as CSV"),
    TAR("(?s).{257}ustar(\\x00|  \\x00)", "a tar archive", "Extract the file, as tar -xOf does"),
    SEVEN_ZIP("7z\\xBC\\xAF\\x27\\x1C", "a 7z archive", "Extract the file"),
    GZIP("\\x1F\\x8B\\x08", "a gzip file inside another compressed file", "Decompress it once"),
    COMPRESSED(
            "\\(\\xB5/\\xFD|\\xFD7zXZ\\x00|BZh[1-9]1AY&SY|\\x04\"M\\x18",
            "a compressed file inside another",
            "Decompress it once");

    /** Input is binary if more than 1 byte in 20 is a control character. In random bytes, 1 in 10 is. */
    private static final int MAX_BYTES_PER_CONTROL = 20;

    private final Pattern start;
    private final String kind;
    private final String fix;

    BinaryFormat(String start, String kind, String fix) {
        this.start = Pattern.compile(start);
        this.kind = kind;
        this.fix = fix;
    }

    /** Rejects an input that starts with one of these magic numbers, or whose NUL bytes show that it is not lines of text. */
    static void rejectBinary(InputSample sample, boolean hasFormat) {
        for (BinaryFormat format : values()) {
            if (format.start.matcher(sample.text()).lookingAt()) {
                throw unsupported("The input is " + format.kind + ", which cannot be sorted. " + format.fix + ".");
            }
        }
        if (sample.terminator() != 0 && sample.text().indexOf(0) >= 0) {
            checkNulBytes(sample, hasFormat);
        }
    }

    /** Rejects UTF-16 without a BOM, binary data and NUL-terminated records. Stray NULs, as a crash leaves in a log, pass. */
    private static void checkNulBytes(InputSample sample, boolean hasFormat) {
        String text = sample.text();
        int[] runsByParity = new int[2];
        int controls = 0;
        int lines = 0;
        for (int at = 0; at < text.length(); at++) {
            char character = text.charAt(at);
            runsByParity[at % 2] += character == 0 && (at == 0 || text.charAt(at - 1) != 0) ? 1 : 0;
            controls += character > 0 && character < ' ' && "\t\n\r\u001B".indexOf(character) < 0 ? 1 : 0;
            lines += character == sample.terminator() ? 1 : 0;
        }
        int runs = runsByParity[0] + runsByParity[1];
        boolean endsWithNul = sample.whole() && text.endsWith(Dialect.NUL);
        if (lines > 0 && Math.max(runsByParity[0], runsByParity[1]) > Math.max(lines, text.length() / 3)) {
            String charset = runsByParity[0] > runsByParity[1] ? "utf-16be" : "utf-16le";
            String detail = "Every other byte of the input is NUL, so it is probably UTF-16 without a byte order mark.";
            throw unsupported(detail + " Add charset=" + charset + ".").fixedBy("charset", charset);
        }
        int nonNul = text.replace(Dialect.NUL, "").length();
        if (controls > 1 && (long) controls * MAX_BYTES_PER_CONTROL > nonNul) {
            throw unsupported("The input is binary, which cannot be sorted. Send CSV, JSON or text.");
        }
        if (hasFormat ? lines == 0 && endsWithNul : runs > 2 * lines || (endsWithNul && runs > 1)) {
            String detail = "The input's records seem to end with NUL, as find -print0 writes them.";
            throw unsupported(detail + " Add record-end=nul.").fixedBy("record-end", "nul");
        }
    }

    private static ProblemException unsupported(String detail) {
        return ErrorCode.UNSUPPORTED_INPUT.because(
                detail + " To sort its bytes as lines all the same, add format=text.");
    }
}
