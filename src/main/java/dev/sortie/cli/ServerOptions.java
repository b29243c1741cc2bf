package dev.sortie.cli;

import dev.sortie.client.SortieClient;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The service to call. These options may stand before or after a subcommand. */
final class ServerOptions {
    static final String KEY_VARIABLE = "SORTIE_API_KEY";
    static final String URL_VARIABLE = "SORTIE_SERVER";
    private static final String CACERT_VARIABLE = "SORTIE_CACERT";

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

    @Option(
            names = "--cacert",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "With an https server: the certificates to trust, in PEM, in place of Java's. The default is "
                    + CACERT_VARIABLE + ".")
    @Nullable
    String cacert;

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
        return new SortieClient(url, key, trusted(url), DurationStyle.SIMPLE.parse(time, ChronoUnit.SECONDS));
    }

    /** Empty if Java's own certificates are to be trusted. The variable is only a default, so plain HTTP ignores it. */
    private List<Certificate> trusted(String url) {
        boolean secure = url.matches("(?i)https:.*");
        if (cacert != null && !secure) {
            throw CommandException.usage("--cacert needs a server whose URL starts with https://.");
        }
        String file = cacert != null
                ? cacert
                : System.getenv().getOrDefault(CACERT_VARIABLE, "").strip();
        if (!secure || (cacert == null && file.isEmpty())) {
            return List.of();
        }
        String rule = (cacert != null ? "--cacert" : CACERT_VARIABLE) + " must name a file of certificates in PEM.";
        try {
            InputStream content = new ByteArrayInputStream(Files.readAllBytes(Path.of(file)));
            List<Certificate> certificates =
                    List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(content));
            if (certificates.isEmpty()) {
                throw CommandException.usage(rule);
            }
            return certificates;
        } catch (IOException e) {
            throw CommandException.in(file, e).withHint("(" + rule + ")");
        } catch (CertificateException e) {
            throw CommandException.usage(rule);
        }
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
