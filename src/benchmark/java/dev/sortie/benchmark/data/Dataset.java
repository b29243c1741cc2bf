package dev.sortie.benchmark.data;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** A generator of synthetic input: UTF-8 records, one per line, determined by the seed alone. */
public interface Dataset {
    /** The name of the field that holds a record's position in the input. The verifier checks stability with it. */
    String SEQUENCE = "seq";

    /** The suffix of the cached input file's name. After changing a generator, delete its cached files. */
    String fileName();

    default Format format() {
        return Format.TEXT;
    }

    /** Generates the record at position {@code sequence} (from 0), without a line ending. */
    String record(long sequence, RandomGenerator random);

    /** The names of the columns, if it has any. */
    default List<String> names() {
        return List.of();
    }

    /** The lines before the first record, which a sort must leave in place. */
    default List<String> header() {
        return format().header(names());
    }

    /** The header as written in the file, including line endings. */
    default String headerText() {
        return header().stream().map(line -> line + format().lineEnd).collect(joining());
    }

    /** Reads the records of a plain file, skipping the header. The caller must close the stream. */
    default Stream<String> records(Path file) throws IOException {
        return Files.lines(file).skip(header().size());
    }

    /** Reads the records of several plain files, one file after another. The caller must close the stream. */
    default Stream<String> records(List<Path> files) {
        return files.stream().flatMap(file -> Uncheck.get(() -> records(file)));
    }

    /** The 1-based index of the named column. */
    default int column(String name) {
        return names().indexOf(name) + 1;
    }

    /**
     * The 1-based index of the named column after a line is split at {@link Format#splitDelimiter}. Splitting
     * {@code "a","b"} at quotes puts column {@code n} at index {@code 2 * n}.
     */
    default int splitIndex(String name) {
        return format() == Format.ALL_QUOTED_CSV ? 2 * column(name) : column(name);
    }
}
