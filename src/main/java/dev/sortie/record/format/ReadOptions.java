package dev.sortie.record.format;

import dev.sortie.record.key.Field;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.Shuffle;
import dev.sortie.runtime.error.ErrorCode;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a request declares about its input and keys. Null components are inferred from the sample.
 * @param keys those of {@code by}, after any that are {@link KeySpec#groupOnly}
 * @param detectsTables {@code format=auto}: whether delimited text is taken for a table though no key names a column
 * @param headerRows the N of {@code header=N}; {@code header} is then true
 * @param comment the comment prefix; empty if no line is a comment
 * @param root the path of the JSON array of records; an empty path if each document is itself a record
 * @param uniqueKeys the number of leading keys that {@code unique} compares; 0 without {@code unique}
 * @param presorted {@code merge=true}: whether each input must be in order already
 */
public record ReadOptions(
        List<KeySpec> keys,
        @Nullable Format format,
        boolean detectsTables,
        @Nullable Charset charset,
        boolean nulTerminated,
        @Nullable String delimiter,
        boolean quoted,
        @Nullable Escape escape,
        @Nullable Boolean header,
        @Nullable Integer headerRows,
        @Nullable Integer footerRows,
        @Nullable String comment,
        @Nullable Field root,
        int uniqueKeys,
        OnInvalid invalid,
        boolean presorted) {

    /** The keys of {@code by}. */
    public List<KeySpec> orderKeys() {
        return keys.stream().filter(key -> !key.groupOnly()).toList();
    }

    /** Whether {@code unique} compares other fields than the leading ones of {@code by}, which takes a second sort. */
    public boolean needsSecondSort() {
        return keys.getFirst().groupOnly();
    }

    public boolean isShuffle() {
        return keys.getLast().type() instanceof Shuffle;
    }

    /** Whether each file must be read from its start by one sort, which numbers its records or checks their order. */
    public boolean isSequential() {
        return presorted || isShuffle();
    }

    public ReadOptions withKeys(List<KeySpec> newKeys) {
        return new ReadOptions(
                newKeys,
                format,
                detectsTables,
                charset,
                nulTerminated,
                delimiter,
                quoted,
                escape,
                header,
                headerRows,
                footerRows,
                comment,
                root,
                uniqueKeys,
                invalid,
                presorted);
    }

    /** For reading the result of a sort with this layout and footer. What describes the request's files does not apply to it. */
    public ReadOptions forResult(Layout result, int resultFooterRows) {
        Dialect dialect = result.dialect();
        boolean json = dialect.format().isJson();
        boolean headless = dialect.format().isTable() && result.header().names().isEmpty();
        return new ReadOptions(
                keys,
                (json && (format == null || format.isJson())) ? Format.NDJSON : format,
                detectsTables,
                dialect.charset() != null ? dialect.charset() : Charsets.ofBytesPassedOn(charset),
                nulTerminated,
                delimiter,
                quoted,
                escape,
                (header == null && headless) ? Boolean.FALSE : header,
                headerRows,
                resultFooterRows > 0
                        ? Integer.valueOf(resultFooterRows)
                        : footerRows == null ? null : Integer.valueOf(0),
                (comment != null || dialect.comment() == null) ? comment : dialect.decode(dialect.comment()),
                json ? KeySpec.WHOLE_RECORD.field() : null,
                uniqueKeys,
                invalid,
                presorted);
    }

    /** Throws {@code code} if an option is given that the format {@code actual} has no use for. */
    public void checkApplyTo(Format actual, ErrorCode code) {
        check(actual, code, "delimiter", delimiter != null, Format.CSV, Format.TSV, Format.TEXT);
        check(actual, code, "quote", !quoted, Format.CSV, Format.TSV, Format.TEXT);
        check(actual, code, "escape", escape != null, Format.CSV, Format.TSV);
        check(actual, code, "root", hasRoot(), Format.JSON, Format.NDJSON);
        boolean searchesHeader = Boolean.TRUE.equals(header) && headerRows == null;
        check(actual, code, "header", searchesHeader, Format.CSV, Format.TSV, Format.TEXT);
        Format[] ofLines = {Format.CSV, Format.TSV, Format.TEXT, Format.NDJSON};
        check(actual, code, "header", headerRows != null, ofLines);
        check(actual, code, "footer", footerRows != null && footerRows > 0, ofLines);
        check(actual, code, "comment", comment != null && !comment.isEmpty(), ofLines);
        check(actual, code, "record-end", nulTerminated, ofLines);
    }

    private static void check(Format actual, ErrorCode code, String option, boolean given, Format... formats) {
        if (given && !List.of(formats).contains(actual)) {
            String[] names = Stream.of(formats).map(Format::toString).toArray(String[]::new);
            String detail = "The input is read as " + actual + ", which has no " + option + " to set. Remove " + option
                    + ", or give format=" + String.join(" or format=", names) + ".";
            throw code.because(detail).fixedBy("format", names);
        }
    }

    /** The declared charset, or null. The parameter takes precedence over {@code Content-Type}. */
    public @Nullable Charset charsetOf(ContentType type) {
        return charset != null ? charset : type.charset();
    }

    public boolean hasRoot() {
        return root != null && !root.isWholeRecord();
    }

    /** The keys' fields, without those of whole-record keys. */
    public List<Field> fields() {
        return keys.stream()
                .map(KeySpec::field)
                .filter(field -> !field.isWholeRecord())
                .toList();
    }
}
