package dev.sortie.server.api;

import dev.sortie.record.codec.Compression;
import dev.sortie.record.format.Format;
import java.util.regex.Pattern;

/** Names a result after its input: the result of {@code orders.json.gz} is {@code orders.sorted.ndjson}. */
final class DownloadName {
    private static final Pattern COMPRESSED = Pattern.compile("(?i)(?<=.)\\.(gz|zstd?|xz|bz2|lz4|zip)\\z");

    /** A letter and up to 7 more characters, so that {@code syslog.1} and {@code Report v2.0 final} have no extension. */
    private static final Pattern EXTENSION = Pattern.compile("(?i)(?<=.)\\.[a-z][a-z0-9]{0,7}\\z");

    private DownloadName() {}

    static String of(String inputName, Format format, Compression compression) {
        String plain = COMPRESSED.matcher(inputName).replaceFirst("");
        String stem = EXTENSION.matcher(plain).replaceFirst("");
        String extension = switch (format) {
            // Text keeps the input's extension, since a sorted .log or .vcf file is still of that kind.
            case TEXT -> plain.equals(stem) ? ".txt" : plain.substring(stem.length());
            case JSON, NDJSON -> ".ndjson";
            case CSV, TSV -> "." + format;
        };

        return stem + ".sorted" + extension + compression.extension();
    }
}
