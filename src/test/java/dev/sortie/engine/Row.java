package dev.sortie.engine;

import java.util.List;
import java.util.stream.Collectors;

/** A line of input, one byte to a character, with the values of its two keys. An empty text is no value. */
record Row(String text, int number, String line) {
    static String join(List<Row> rows) {
        return rows.stream().map(Row::line).collect(Collectors.joining());
    }
}
