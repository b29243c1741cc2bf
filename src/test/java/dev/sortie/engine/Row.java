package dev.sortie.engine;

import java.util.List;
import java.util.stream.Collectors;

/** An input line (as ISO-8859-1) and the values of its two keys. An empty string means a missing value. */
record Row(String text, int number, String line) {
    static String join(List<Row> rows) {
        return rows.stream().map(Row::line).collect(Collectors.joining());
    }
}
