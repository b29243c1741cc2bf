package dev.sortie.cli;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The service to call. These options may stand before or after a subcommand. */
final class ServerOptions {
    /** Long, because a service is silent while it merges a large job's runs. */
    private static final String USUAL_TIMEOUT = "10m";

    @Option(
            names = "--server",
            paramLabel = "URL",
            scope = ScopeType.INHERIT,
            description = "The service to use. Its key, if it needs one, is read from SORTIE_API_KEY.")
    @Nullable
    String url;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            scope = ScopeType.INHERIT,
            description = "With --server: how long a transfer may stall. The default is " + USUAL_TIMEOUT + ".")
    @Nullable
    String timeout;

    SortieClient connect() {
        if (url == null) {
            throw CommandException.usage("Name the service, as in --server http://localhost:8080.");
        }
        String time = timeout == null ? USUAL_TIMEOUT : timeout;
        if (!time.matches("[1-9][0-9]{0,4}[smhd]?")) {
            throw CommandException.usage("--timeout takes a time such as 90s, 30m or 24h.");
        }
        Duration limit = DurationStyle.SIMPLE.parse(time, ChronoUnit.SECONDS);
        return new SortieClient(url, limit);
    }
}
