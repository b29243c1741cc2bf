package dev.sortie.benchmark;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Properties;

/** DuckDB in this process, on every core, over one connection that stays warm. */
final class DuckDb implements Contender {
    /** It sorts long common prefixes a quarter faster in small runs than in memory. */
    private static final int MEBIBYTES_FOR_URLS = 256;

    private final Connection connection;
    private final String version;

    DuckDb(Path temporaryDirectory) throws SQLException {
        var settings = new Properties();
        // The JSON extension is built into the driver, and nothing else may be fetched.
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty(
                "temp_directory", temporaryDirectory.resolve("duckdb").toString());
        connection = DriverManager.getConnection("jdbc:duckdb:", settings);
        version = connection.getMetaData().getDatabaseProductVersion().replaceFirst("^v", "");
    }

    @Override
    public String name() {
        return "DuckDB " + version;
    }

    @Override
    public Optional<Sort> prepare(Task task) throws SQLException {
        OptionalInt memory = task.memoryMebibytes();
        if (memory.isEmpty() && task.dataset() instanceof Urls) {
            memory = OptionalInt.of(MEBIBYTES_FOR_URLS);
        }
        execute(memory.isPresent() ? "SET memory_limit = '" + memory.getAsInt() + "MiB'" : "RESET memory_limit");
        return Optional.of((input, output) -> execute(new DuckDbQuery(task).sql(input, output)));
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
