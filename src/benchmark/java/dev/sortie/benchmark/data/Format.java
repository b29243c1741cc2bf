package dev.sortie.benchmark.data;

import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;

/** A record format: how the generators write fields, and how the verifier reads them back. */
public enum Format {
    /** No header, and a space between fields, if there are any. */
    TEXT(" ", "\n"),
    NDJSON(",", "\n"),
    CSV(",", "\n"),
    /** Quotes the cells that hold a comma or a quote, as most writers do. No cell holds a line break. */
    QUOTED_CSV(",", "\n"),
    /** Quotes every cell, the header's too. No cell holds a quote. */
    ALL_QUOTED_CSV(",", "\n"),
    TSV("\t", "\n"),
    SEMICOLONS(";", "\n"),
    /** CSV as a European spreadsheet exports it: semicolons, CRLF, and a title line above the header. */
    SPREADSHEET(";", "\r\n");

    public final String delimiter;
    public final String lineEnd;

    Format(String delimiter, String lineEnd) {
        this.delimiter = delimiter;
        this.lineEnd = lineEnd;
    }

    List<String> header(List<String> names) {
        return switch (this) {
            case TEXT, NDJSON -> List.of();
            case CSV, QUOTED_CSV, TSV, SEMICOLONS -> List.of(String.join(delimiter, names));
            case ALL_QUOTED_CSV -> List.of('"' + String.join("\",\"", names) + '"');
            case SPREADSHEET -> List.of("Sales by customer", String.join(delimiter, names));
        };
    }

    /** Formats one value, with the quotes or the JSON member name that this format needs. */
    String field(Column column, String value) {
        return switch (this) {
            case NDJSON -> '"' + column.name() + "\":" + (column.isNumber() ? value : '"' + value + '"');
            case QUOTED_CSV ->
                value.contains(delimiter) || value.contains("\"") ? '"' + value.replace("\"", "\"\"") + '"' : value;
            case ALL_QUOTED_CSV -> '"' + value + '"';
            default -> value;
        };
    }

    /** The delimiter for a peer that does not parse quotes. If every cell is quoted, it splits at the quotes. */
    public String splitDelimiter() {
        return this == ALL_QUOTED_CSV ? "\"" : delimiter;
    }

    String record(List<String> fields) {
        return this == NDJSON ? '{' + String.join(delimiter, fields) + '}' : String.join(delimiter, fields);
    }

    /** Returns a function that extracts the text of {@code field} from a record of {@code dataset}. */
    public static UnaryOperator<String> reader(Dataset dataset, String field) {
        Format format = dataset.format();
        if (format == NDJSON) {
            // Searching for the path's last name is enough, because member names are unique within a record.
            String label = '"' + field.substring(field.lastIndexOf('.') + 1) + "\":";
            return record -> member(record, record.indexOf(label) + label.length());
        }
        int column = dataset.column(field);
        return record -> format.cell(record, column);
    }

    private static String member(String record, int start) {
        if (record.charAt(start) == '"') {
            return string(record, start + 1);
        }
        int end = start;
        while (record.charAt(end) != ',' && record.charAt(end) != '}') {
            end++;
        }
        return record.substring(start, end);
    }

    /**
     * Reads the JSON string whose content begins at {@code start}. Handles only the escapes that
     * {@link RandomValues#escapedWord} writes.
     */
    private static String string(String record, int start) {
        var text = new StringBuilder();
        for (int at = start; record.charAt(at) != '"'; at++) {
            if (record.charAt(at) == '\\' && record.charAt(++at) == 'u') {
                text.append((char) HexFormat.fromHexDigits(record, at + 1, at + 5));
                at += 4;
            } else {
                text.append(record.charAt(at));
            }
        }
        return text.toString();
    }

    private String cell(String row, int column) {
        int start = 0;
        for (int skipped = 1; skipped < column; skipped++) {
            start = endOfCell(row, start) + 1;
        }
        String cell = row.substring(start, endOfCell(row, start));
        return cell.startsWith("\"") ? cell.substring(1, cell.length() - 1).replace("\"\"", "\"") : cell;
    }

    private int endOfCell(String row, int start) {
        char separator = delimiter.charAt(0);
        boolean quoted = false;
        int end = start;
        while (end < row.length() && (quoted || row.charAt(end) != separator)) {
            quoted ^= row.charAt(end++) == '"';
        }
        return end;
    }
}
