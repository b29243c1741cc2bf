package dev.sortie.benchmark;

import java.util.List;
import java.util.random.RandomGenerator;

/** A kind of input: ASCII records, one a line, that depend only on a seed. */
interface Dataset {
    /** The field in which a record with fields holds its position in the input, so that stability can be checked. */
    String SEQUENCE = "seq";

    /** How the fields of a record are written. */
    enum Format {
        TEXT,
        NDJSON,
        /** With a header, and no cell quoted. */
        CSV
    }

    /** Names the cached inputs, which have to be deleted when the records change. */
    String fileName();

    default Format format() {
        return Format.TEXT;
    }

    /** Makes the record at this position of the input, without its line end. */
    String record(long sequence, RandomGenerator random);

    /** The lines that stay on top of the records. */
    default List<String> header() {
        return List.of();
    }

    /** The text of a field, for the referee. */
    default String value(String record, String field) {
        throw new IllegalArgumentException(fileName() + " has no field " + field);
    }

    /** The position of a CSV column, from 1. */
    default int column(String name) {
        return List.of(header().getFirst().split(",")).indexOf(name) + 1;
    }
}
