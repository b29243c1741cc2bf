package dev.sortie.record.format;

import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A name's extensions, in lower case. {@code a.csv.gz} has the format csv (empty if none) and the codec gzip. */
public record Extension(String format, @Nullable String codec) {
    private static final Map<String, String> CODECS =
            Map.of("gz", "gzip", "zst", "zstd", "xz", "xz", "bz2", "bzip2", "lz4", "lz4", "zip", "zip");
    private static final Map<String, String> SYNONYMS = Map.of("tab", "tsv", "jsonl", "ndjson");
    /** The extensions of binary formats, which no result has. */
    private static final Set<String> BINARY = Set.of(
            "parquet", "orc", "avro", "arrow", "feather", "xls", "xlsx", "ods", "sqlite", "duckdb", "tar", "tgz", "7z",
            "rar", "lzma", "br");

    private static final Pattern END =
            Pattern.compile("(?s).*?(?:\\.([a-z0-9]+))??(?:\\.(" + String.join("|", CODECS.keySet()) + "))?");

    public static Extension of(String name) {
        Matcher end = END.matcher(name.toLowerCase(Locale.ROOT));
        String format = end.matches() ? Objects.requireNonNullElse(end.group(1), "") : "";
        return new Extension(
                SYNONYMS.getOrDefault(format, format), end.group(2) == null ? null : CODECS.get(end.group(2)));
    }

    /** The media type of the format, or the empty string for an unknown extension. */
    public String mediaType() {
        return switch (format) {
            case "csv" -> Format.CSV.mediaType();
            case "tsv" -> Format.TSV.mediaType();
            case "ndjson" -> Format.NDJSON.mediaType();
            case "json" -> "application/json";
            default -> "";
        };
    }

    /** Whether a record may span lines or a header may lead, so that sorting lines of text would corrupt the file. */
    public boolean isStructured() {
        return format.equals("csv") || format.equals("tsv") || format.equals("json");
    }

    /** Why a result cannot have this name when it is compressed as {@code compress}; null if it can. */
    public @Nullable String objectionAsOutput(@Nullable String compress) {
        if (codec != null && !codec.equals("gzip") && !codec.equals("zstd")) {
            return "A result cannot be compressed as " + codec + ". Use a name that ends in .gz or .zst.";
        }
        if (codec != null && compress != null && !compress.equals(codec)) {
            return "The name says " + codec + ", but compress=" + compress + " is given.";
        }
        return BINARY.contains(format)
                ? "A result keeps its input's format, and is not converted to " + format + ". Use another name."
                : null;
    }

    /** Why the result of an input in the format {@code actual} cannot have this name; null if it can. */
    public @Nullable String objectionToFormat(String actual, String delimiter) {
        boolean json = actual.equals("json") || actual.equals("ndjson");
        boolean fits = actual.equals("text")
                || switch (format) {
                    case "csv" -> !json;
                    case "tsv" -> !json && delimiter.equals("\t");
                    case "ndjson" -> json;
                    // NDJSON files are often named .json. A JSON array is rejected, since its result is not an array.
                    case "json" -> actual.equals("ndjson");
                    default -> true;
                };
        String fitting = json ? "ndjson" : delimiter.equals("\t") ? "tsv" : "csv";
        return fits
                ? null
                : "The result is " + fitting + ", and is not converted. Use a name that ends in ." + fitting + ".";
    }
}
