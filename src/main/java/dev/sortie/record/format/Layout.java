package dev.sortie.record.format;

import dev.sortie.record.key.Field;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.KeyTypes;
import dev.sortie.record.key.Shuffle;
import dev.sortie.record.key.SortKey;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The format, header and key types of an input, declared or inferred: all that a replica needs to encode its records.
 * @param keys those of {@code by}, after any that are {@link KeySpec#groupOnly}
 * @param uniqueKeys the number of leading keys that {@code unique} compares; 0 without {@code unique}
 * @param presorted whether a record that is out of order is an error
 * @param fieldsSeen the field names in the sample, for the error about an unknown field
 */
public record Layout(
        Dialect dialect,
        Header header,
        List<SortKey> keys,
        int uniqueKeys,
        OnInvalid invalid,
        boolean presorted,
        List<String> fieldsSeen) {

    /** The keys of {@code by}. */
    public List<SortKey> orderKeys() {
        return keys.subList(groupOnlyKeys(), keys.size());
    }

    public int groupOnlyKeys() {
        return keys.getFirst().spec().groupOnly() ? uniqueKeys : 0;
    }

    /** The keys of {@code by} with their types, as they are written there. */
    public String order() {
        return describeKeys(groupOnlyKeys(), keys.size());
    }

    /** Like {@link #order}, for the keys that {@code unique} compares; null without {@code unique}. */
    public @Nullable String unique() {
        return uniqueKeys == 0 ? null : describeKeys(0, uniqueKeys);
    }

    private String describeKeys(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(index -> keys.get(index)
                        .spec()
                        .withAsWritten(index < uniqueKeys && keys.get(index).isAsWritten())
                        .toString())
                .collect(Collectors.joining(","));
    }

    /** The last key's type if that is a shuffle, else null. */
    public @Nullable Shuffle shuffle() {
        return keys.getLast().type() instanceof Shuffle shuffle ? shuffle : null;
    }

    /** Whether a record's key is the record itself, without its line end, so that a frame need not store both. */
    public boolean recordIsKey() {
        return keys.size() == 1
                && keys.getFirst().spec().equals(KeySpec.WHOLE_RECORD.withType(KeyTypes.TEXT))
                && (dialect.format() == Format.TEXT || (dialect.format().isTable() && invalid != OnInvalid.LAST));
    }

    public Layout withKeys(List<SortKey> newKeys) {
        return new Layout(dialect, header, newKeys, uniqueKeys, invalid, presorted, fieldsSeen);
    }

    /** For the records that {@code unique} has kept, which have only the keys of {@code by}. */
    public Layout withoutGroups() {
        return new Layout(dialect, header, orderKeys(), 0, invalid, false, fieldsSeen);
    }

    /** Throws if no record had some key's field. Bit i of {@code keysFound} is set if any record had the field of key i. */
    public void checkFieldsFound(long records, long keysFound) {
        for (int index = 0; index < keys.size() && records > 0; index++) {
            if ((keysFound >>> index & 1) == 0) {
                throw noSuchField(keys.get(index).spec().field(), fieldsSeen);
            }
        }
    }

    /** The query parameters with which the preview reads a page of the result in the same way as the input was read. */
    public Map<String, String> parameters(ReadOptions given, int footerRows) {
        Format format = dialect.format();
        Map<String, @Nullable Object> all = new TreeMap<>();
        all.put("format", format.isJson() ? Format.NDJSON : format);
        boolean hasNames = !header.names().isEmpty();
        all.put("header", Objects.requireNonNullElse(given.headerRows(), hasNames));
        all.put("footer", footerRows);
        all.put("comment", given.comment());
        all.put("record-end", given.nulTerminated() ? "nul" : null);
        all.put("charset", dialect.charset() == null ? null : dialect.charset().name());
        if (format.isJson()) {
            all.put("root", "");
        } else {
            // The keys' names locate the header. They are declared as text so that no record is invalid.
            all.put("by", keys.stream().map(key -> key.spec().field() + ":text").collect(Collectors.joining(",")));
            all.put("delimiter", dialect.splitsAtBlanks() ? "blanks" : dialect.decode(dialect.delimiter()));
            all.put("quote", format.isTable() && !dialect.quoted() ? "none" : null);
            Escape escape = dialect.escape();
            all.put("escape", escape == null ? null : escape.name().toLowerCase(Locale.ROOT));
        }
        Map<String, String> parameters = new TreeMap<>();
        all.forEach((name, value) -> parameters.compute(name, (_, _) -> value == null ? null : value.toString()));
        return parameters;
    }

    /** The layout of a later part. It has its own line ends and header text, but must have the same column names. */
    public Layout forPart(Dialect ownDialect, Header ownHeader) {
        if (!ownHeader.names().isEmpty() && !ownHeader.names().equals(header.names())) {
            throw ErrorCode.INVALID_INPUT
                    .because("This header is not that of the first input. All must start with the same header.")
                    .atLine(ownHeader.lines());
        }
        String namesRow = header.namesRow() == null ? null : ownHeader.namesRow();
        boolean refusesComments = header.refusesComments() || ownHeader.refusesComments();
        Header columns = new Header(ownHeader.text(), ownHeader.lines(), header.names(), namesRow, refusesComments);
        return new Layout(ownDialect, columns, keys, uniqueKeys, invalid, presorted, fieldsSeen);
    }

    /** For a range in the middle of a file, whose lines are counted from its own start. */
    public Layout withoutHeaderLines() {
        Header below = new Header("", 0, header.names(), header.namesRow(), header.refusesComments());
        return new Layout(dialect, below, keys, uniqueKeys, invalid, presorted, fieldsSeen);
    }

    /** For encoding the first key of a record that is known to be one, and no comment or header. */
    public Layout withFirstKeyOnly() {
        return new Layout(
                dialect.withoutComments(),
                Header.of(header.names()),
                orderKeys().subList(0, 1),
                0,
                OnInvalid.LAST,
                false,
                fieldsSeen);
    }

    /** A sentence to append to a message about a field that was not found; empty if none was seen. */
    public static String describeFields(Collection<String> seen) {
        Stream<String> names = seen.stream().limit(FieldNames.MAX_LISTED).map(Problem::quote);
        return seen.isEmpty() ? "" : names.collect(Collectors.joining(", ", " The fields seen are ", "."));
    }

    public static ProblemException noSuchField(Field field, List<String> seen) {
        String listed = describeFields(seen);
        boolean garbled = listed.contains("\uFFFD");
        String advice =
                " Some of them are not in UTF-8. Name the charset, as in charset=windows-1252, or give the column's number.";
        String detail = "No record has the field " + Problem.quote(field.toString()) + "." + field.syntaxHint() + listed
                + (garbled ? advice : "");
        ProblemException error = ErrorCode.FIELD_NOT_FOUND.because(detail).forKey(field.toString());
        return garbled ? error.fixedBy("charset", "windows-1252") : error;
    }
}
