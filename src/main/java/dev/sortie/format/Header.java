package dev.sortie.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sortie.key.Field;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What stands above the records, and stays there.
 *
 * @param text its bytes, one to a character: a byte order mark, title rows, and the row of names with its line end
 * @param lines the lines that it takes
 * @param names the names of the columns; none if there is no such row
 */
public record Header(String text, int lines, List<String> names) {
    public byte[] bytes() {
        return text.getBytes(ISO_8859_1);
    }

    /** The column that a field stands for, from 0, or -1: by exact name, else loosely by name, else by number. */
    int columnOf(Field field) {
        int named = columnNamed(field);
        return named >= 0 ? named : field.columnNumber() - 1;
    }

    int columnNamed(Field field) {
        String name = field.name();
        return names.contains(name)
                ? names.indexOf(name)
                : IntStream.range(0, names.size())
                        .filter(column -> names.get(column).strip().equalsIgnoreCase(name.strip()))
                        .findFirst()
                        .orElse(-1);
    }
}
