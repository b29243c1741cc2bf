package dev.sortie.benchmark.competitors;

import static dev.sortie.benchmark.competitors.DuckDbQuery.literal;

import dev.sortie.benchmark.data.Events;
import dev.sortie.benchmark.workloads.InputFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Looks up a user's {@link Events} with DuckDB, in a Parquet file that is sorted by user. It has an open connection, a
 * prepared statement and the file's metadata in its cache. The user's fields are columns of their own.
 */
public final class ParquetLookup implements AutoCloseable {
    /** DuckDB's default first. A lookup decodes less of a small row group, but has more of them to rule out. */
    public static final List<Integer> ROW_GROUP_SIZES = List.of(122_880, 16_384, 4096);

    private static final String SORTED_EVENTS = """
            SELECT seq, type, "user".id AS user_id, "user".country, "user".name, "user".verified,
                ts, tags, amount, items, note
            FROM read_ndjson(%s, columns = {
                seq: 'BIGINT', type: 'VARCHAR',
                "user": 'STRUCT(id INTEGER, country VARCHAR, name VARCHAR, verified BOOLEAN)',
                ts: 'TIMESTAMP', tags: 'VARCHAR[]', amount: 'DECIMAL(9, 2)', items: 'INTEGER', note: 'VARCHAR'})
            ORDER BY user_id, seq""";

    private final Connection connection;
    private final PreparedStatement query;

    public ParquetLookup(Path file, Path temporaryDirectory) throws SQLException {
        connection = DuckDb.connect(temporaryDirectory);
        try (var statement = connection.createStatement()) {
            statement.execute("SET parquet_metadata_cache = true");
        }
        query = connection.prepareStatement("FROM read_parquet(" + literal(file) + ") WHERE user_id = ?");
    }

    /** Returns the cached Parquet file of the events in the directory {@code parts}. */
    public static Path file(InputFiles inputs, Events events, Path parts, int rowGroupSize, Path temporaryDirectory)
            throws IOException {
        int standard = ROW_GROUP_SIZES.getFirst();
        return inputs.derived(events, "." + rowGroupSize + ".parquet", file -> {
            String source = rowGroupSize == standard
                    ? SORTED_EVENTS.formatted(literal(parts.resolve("*")))
                    : "FROM read_parquet(" + literal(file(inputs, events, parts, standard, temporaryDirectory)) + ")";
            try (var connection = DuckDb.connect(temporaryDirectory);
                    var statement = connection.createStatement()) {
                statement.execute("COPY (%s) TO %s (FORMAT parquet, ROW_GROUP_SIZE %s)"
                        .formatted(source, literal(file), rowGroupSize));
            } catch (SQLException failure) {
                throw new IOException(failure);
            }
        });
    }

    /** Fetches every column of the user's events, and returns their sequence numbers. */
    public List<Long> find(int user) throws SQLException {
        query.setInt(1, user);
        var sequences = new ArrayList<Long>();
        try (ResultSet rows = query.executeQuery()) {
            int columns = rows.getMetaData().getColumnCount();
            while (rows.next()) {
                sequences.add(rows.getLong(1));
                for (int column = 2; column <= columns; column++) {
                    rows.getObject(column);
                }
            }
        }
        return sequences;
    }

    @Override
    public void close() throws SQLException {
        query.close();
        connection.close();
    }
}
