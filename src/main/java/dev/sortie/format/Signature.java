package dev.sortie.format;

import dev.sortie.problem.Category;
import java.util.regex.Pattern;

/** The binary files that are sent by mistake, each with the bytes that it starts with. */
enum Signature {
    ZIP("PK(\\x03\\x04|\\x05\\x06)", "a zip archive or an Excel workbook", "Unpack it, or save the sheet as CSV"),
    XLS("\\xD0\\xCF\\x11\\xE0", "an Excel workbook or another Office file", "Save the sheet as CSV"),
    PARQUET("PAR1\\x15", "a Parquet file", "Export it as CSV or NDJSON"),
    SQLITE("SQLite format 3\\x00", "an SQLite database", "Export a table as CSV"),
    XZ("\\xFD7zXZ\\x00", "an xz file", "Unpack it, or pack it with gzip or zstd"),
    BZIP2("BZh[1-9]1AY&SY", "a bzip2 file", "Unpack it, or pack it with gzip or zstd"),
    SEVEN_ZIP("7z\\xBC\\xAF\\x27\\x1C", "a 7z archive", "Unpack it");

    private final Pattern start;
    private final String kind;
    private final String remedy;

    Signature(String start, String kind, String remedy) {
        this.start = Pattern.compile(start);
        this.kind = kind;
        this.remedy = remedy;
    }

    /** Refuses an input that starts like one of them. */
    static void refuseIfKnown(Opening opening) {
        for (Signature signature : values()) {
            if (signature.start.matcher(opening.text()).lookingAt()) {
                throw Category.BAD_DATA.because("The input is " + signature.kind + ", which cannot be sorted. "
                        + signature.remedy + ". To sort its bytes as lines all the same, add format=text.");
            }
        }
    }
}
