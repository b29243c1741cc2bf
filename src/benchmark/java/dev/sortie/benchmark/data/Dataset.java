package dev.sortie.benchmark.data;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** A kind of input: UTF-8 records, one a line, that depend only on a seed. */
public interface Dataset {
    /** The field in which a record with fields holds its position in the input, so that stability can be checked. */
    String SEQUENCE = "seq";

    /** Names the cached inputs, which have to be deleted when the records change. */
    String fileName();

    default Format format() {
        return Format.TEXT;
    }

    /** Makes the record at this position of the input, without its line end. */
    String record(long sequence, RandomGenerator random);

    /** The names of the columns, if it has any. */
    default List<String> names() {
        return List.of();
    }

    /** The lines that stay on top of the records. */
    default List<String> header() {
        return format().header(names());
    }

    /** The header as it stands in the file, with its line ends. */
    default String headerText() {
        return header().stream().map(line -> line + format().lineEnd).collect(joining());
    }

    /** The records of a plain file. The stream must be closed. */
    default Stream<String> records(Path file) throws IOException {
        return Files.lines(file).skip(header().size());
    }

    /** The position of a column, from 1. */
    default int column(String name) {
        return names().indexOf(name) + 1;
    }

    /** The position of a column, from 1, among the pieces of a line that is split at {@link Format#splitDelimiter}. */
    default int splitIndex(String name) {
        return format() == Format.ALL_QUOTED_CSV ? 2 * column(name) : column(name);
    }
}
