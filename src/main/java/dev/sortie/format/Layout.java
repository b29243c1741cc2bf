package dev.sortie.format;

import dev.sortie.key.Field;
import dev.sortie.key.SortKey;
import dev.sortie.problem.Category;
import dev.sortie.problem.Problem;
import dev.sortie.problem.ProblemException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * All that is settled about an input, which is all that a replica needs to turn its records into keys.
 *
 * @param uniqueKeys how many of the leading keys make a group under {@code unique}; 0 without it
 * @param keepInvalid whether a record that cannot be read goes to the end, instead of failing the sort
 * @param fieldsSeen the fields of the opening records, to offer when a key names none
 */
public record Layout(
        Dialect dialect,
        Header header,
        List<SortKey> keys,
        int uniqueKeys,
        boolean keepInvalid,
        List<String> fieldsSeen) {

    /** The keys with their types, as they are written in {@code by}. */
    public String order() {
        return keys.stream().map(key -> key.spec().toString()).collect(Collectors.joining(","));
    }

    /**
     * Refuses an input in which some key's field never occurred.
     *
     * @param keysFound a bit for each key whose field some record had
     */
    public void checkFieldsFound(long records, long keysFound) {
        for (int index = 0; index < keys.size() && records > 0; index++) {
            if ((keysFound >>> index & 1) == 0) {
                throw noSuchField(keys.get(index).spec().field(), fieldsSeen);
            }
        }
    }

    /** The parameters under which a page of the result is read as the input was. */
    public Map<String, String> parameters() {
        Map<String, String> parameters = new TreeMap<>();
        parameters.put("format", (dialect.format().isJson() ? Format.NDJSON : dialect.format()).toString());
        if (!dialect.format().isJson()) {
            parameters.put("header", String.valueOf(!header.names().isEmpty()));
        }
        if (!dialect.format().isJson() && dialect.delimiter() != Dialect.BLANKS) {
            parameters.put("delimiter", String.valueOf(dialect.delimiter()));
        }
        if (dialect.format().isTable() && !dialect.quoted()) {
            parameters.put("quote", "none");
        }
        return parameters;
    }

    /** The options under which a later part is read in the same way as the first. */
    public ReadOptions optionsForPart(ReadOptions given) {
        return new ReadOptions(
                given.keys(),
                dialect.format(),
                dialect.format().isJson() ? null : dialect.delimiter(),
                given.header(),
                given.quoted(),
                uniqueKeys,
                keepInvalid);
    }

    /** The layout of a later part, which has line ends and a header of its own, but must name the same columns. */
    public Layout forPart(Dialect ownDialect, Header ownHeader) {
        boolean empty = ownHeader.names().isEmpty();
        if (!empty && !ownHeader.names().equals(header.names())) {
            throw Category.BAD_DATA
                    .because("This header is not that of the first input. All must start with the same header.")
                    .atLine(ownHeader.lines());
        }
        Header columns = new Header(ownHeader.text(), ownHeader.lines(), header.names());
        return new Layout(ownDialect, columns, keys, uniqueKeys, keepInvalid, fieldsSeen);
    }

    static ProblemException noSuchField(Field field, List<String> seen) {
        String listed = seen.stream().limit(FieldNames.MOST).map(Problem::quote).collect(Collectors.joining(", "));
        return Category.BAD_DATA
                .because("No record has the field " + Problem.quote(field.toString()) + "." + field.syntaxHint()
                        + (seen.isEmpty() ? "" : " The fields seen are " + listed + ".")
                        + (listed.contains("\uFFFD")
                                ? " Some of them are not in UTF-8. Give the column's number, or save the file as UTF-8."
                                : ""))
                .forKey(field.toString());
    }
}
