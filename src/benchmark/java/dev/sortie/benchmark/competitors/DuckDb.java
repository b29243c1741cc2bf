package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.data.FileEncoding;
import dev.sortie.benchmark.data.Urls;
import dev.sortie.benchmark.workloads.Operation.FirstOfGroup;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.stream.Stream;

/** Sorts with DuckDB, embedded in this JVM over JDBC. It uses every core and one connection for the whole run. */
final class DuckDb implements Competitor {
    /** DuckDB sorts keys with long common prefixes about 25% faster under this memory limit than with none. */
    private static final int MEBIBYTES_FOR_URLS = 256;

    private final Connection connection;
    private final String version;

    DuckDb(Path temporaryDirectory) throws SQLException {
        connection = connect(temporaryDirectory);
        version = connection.getMetaData().getDatabaseProductVersion().replaceFirst("^v", "");
    }

    /** Opens a new database in memory. */
    static Connection connect(Path temporaryDirectory) throws SQLException {
        var settings = new Properties();
        // The JSON, Parquet and ICU extensions are built into the driver, and nothing else may be fetched.
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty(
                "temp_directory", temporaryDirectory.resolve("duckdb").toString());
        return DriverManager.getConnection("jdbc:duckdb:", settings);
    }

    @Override
    public String id() {
        return "duckdb";
    }

    @Override
    public String version() {
        return version;
    }

    @Override
    public String name() {
        return "DuckDB " + version;
    }

    @Override
    public List<Competitor> variants(SortTask task) {
        return task.operation() instanceof FirstOfGroup grouping
                ? Stream.of(DuckDbGrouping.values())
                        .filter(form -> form.canKeep(grouping.keep()))
                        .<Competitor>map(form ->
                                new Variant(this, Options.id(form), same -> prepare(new DuckDbQuery(same, form))))
                        .toList()
                : List.of(this);
    }

    @Override
    public Optional<Sort> prepare(SortTask task) throws SQLException {
        return prepare(new DuckDbQuery(task, DuckDbGrouping.QUALIFY));
    }

    private Optional<Sort> prepare(DuckDbQuery query) throws SQLException {
        SortTask task = query.task();
        OptionalInt memory = task.memoryMebibytes();
        if (memory.isEmpty() && task.dataset() instanceof Urls) {
            memory = OptionalInt.of(MEBIBYTES_FOR_URLS);
        }
        execute(memory.isPresent() ? "SET memory_limit = '" + memory.getAsInt() + "MiB'" : "RESET memory_limit");

        return Optional.of(
                task.output() == FileEncoding.PLAIN
                        ? (input, output) -> execute(query.sql(input, output))
                        : (input, output) -> compress(query, input, output));
    }

    /**
     * Pipes the result into an external compressor, because DuckDB's own compression is single-threaded and has no
     * choice of level.
     */
    private void compress(DuckDbQuery query, Path input, Path output)
            throws SQLException, IOException, InterruptedException {
        Process compressor = new ProcessBuilder(
                        query.task().output().compressor().split(" "))
                .redirectOutput(output.toFile())
                .redirectError(Redirect.INHERIT)
                .start();
        try (var _ = compressor.getOutputStream()) {
            execute(query.sql(input, Path.of("/proc/" + compressor.pid() + "/fd/0")));
        }
        if (compressor.waitFor() != 0) {
            throw new IOException("The compressor ended with status " + compressor.exitValue());
        }
    }

    private void execute(String sql) throws SQLException {
        try (var statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
