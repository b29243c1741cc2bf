package dev.sortie.benchmark.data;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** A dataset of generated columns, in any format. The {@link Dataset#SEQUENCE} column is added as the first. */
public record Table(String fileName, Format format, List<Column> columns) implements Dataset {
    private static final Column POSITION = new Column(SEQUENCE, true, (sequence, _) -> sequence);

    Table(String fileName, Format format, Column... columns) {
        this(fileName, format, List.of(columns));
    }

    /** The same columns in another format. */
    public Table as(String otherFileName, Format otherFormat) {
        return new Table(otherFileName, otherFormat, columns);
    }

    @Override
    public List<String> names() {
        return Stream.concat(Stream.of(POSITION), columns.stream())
                .map(Column::name)
                .toList();
    }

    @Override
    public String record(long sequence, RandomGenerator random) {
        var fields = new ArrayList<String>();
        fields.add(format.field(POSITION, Long.toString(sequence)));
        for (Column column : columns) {
            fields.add(
                    format.field(column, column.values().apply(sequence, random).toString()));
        }
        return format.record(fields);
    }
}
