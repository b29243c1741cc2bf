package dev.sortie.cli;

import dev.sortie.client.SortieClient;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The service to call. These options may stand before or after a subcommand. */
final class ServerOptions {
    static final String KEY_VARIABLE = "SORTIE_API_KEY";
    static final String URL_VARIABLE = "SORTIE_SERVER";

    /** Long, because the server sends nothing while it merges a large job's runs. */
    private static final String DEFAULT_TIMEOUT = "10m";

    @Option(
            names = "--server",
            paramLabel = "URL",
            scope = ScopeType.INHERIT,
            description =
                    "The service to use. The default is SORTIE_SERVER. Its key, if it needs one, is read from SORTIE_API_KEY.")
    private @Nullable String option;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            scope = ScopeType.INHERIT,
            description =
                    "With a server: how long a transfer may stall, or --wait go without an answer. The default is "
                            + DEFAULT_TIMEOUT + ".")
    @Nullable
    String timeout;

    /** Whether {@code --server} itself is given, rather than the variable. */
    boolean isExplicit() {
        return option != null;
    }

    /** The option, or else the variable; null if neither names a server. */
    @Nullable
    String url() {
        String variable = System.getenv().getOrDefault(URL_VARIABLE, "").strip();
        return option != null || variable.isEmpty() ? option : variable;
    }

    SortieClient connect() {
        String url = url();
        if (url == null) {
            throw CommandException.usage(
                    "Name the service, as in --server http://localhost:8080, or set " + URL_VARIABLE + ".");
        }
        String time = timeout == null ? DEFAULT_TIMEOUT : timeout;
        if (!time.matches("[1-9][0-9]{0,4}[smhd]?")) {
            throw CommandException.usage("--timeout takes a time such as 90s, 30m or 24h.");
        }
        // The message does not quote the URL, which may hold a password.
        if (!isServerUrl(url)) {
            throw CommandException.usage((isExplicit() ? "--server" : URL_VARIABLE)
                    + " takes a URL such as http://localhost:8080, with no user or query." + " A key goes in "
                    + KEY_VARIABLE + ".");
        }
        String key = System.getenv().getOrDefault(KEY_VARIABLE, "").strip();
        if (!key.matches("[ -~]*")) {
            throw CommandException.usage(KEY_VARIABLE + " has a character that cannot be sent in a header.");
        }
        return new SortieClient(url, key, DurationStyle.SIMPLE.parse(time, ChronoUnit.SECONDS));
    }

    private static boolean isServerUrl(String url) {
        try {
            URI uri = new URI(url);
            return url.matches("(?i)https?://[^?#@]+") && uri.getHost() != null && uri.getPort() <= 0xFFFF;
        } catch (URISyntaxException _) {
            return false;
        }
    }
}
