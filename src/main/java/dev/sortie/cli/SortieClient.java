package dev.sortie.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** A service as its client sees it: the address, the key, and calls that are tried again. Thread-safe. */
final class SortieClient implements AutoCloseable {
    static final int BUFFER_BYTES = 256 * 1024;
    static final Duration SHORT_CALL = Duration.ofSeconds(30);

    private static final String KEY_VARIABLE = "SORTIE_API_KEY";
    private static final int LONGEST_JSON = 64 << 20;

    private final String base;
    private final String key;
    private final HttpClient http;
    private final Duration longestStall;
    private volatile boolean reached;

    /** One try at a call. */
    interface Attempt<T> {
        T run() throws IOException, InterruptedException;
    }

    SortieClient(String url, Duration longestStall) {
        this.longestStall = longestStall;
        base = checked(url);
        key = System.getenv().getOrDefault(KEY_VARIABLE, "").strip();
        if (!key.matches("[ -~]*")) {
            throw CommandException.usage(KEY_VARIABLE + " has a character that cannot be sent in a header.");
        }
        System.setProperty("jdk.httpclient.bufsize", String.valueOf(BUFFER_BYTES));
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(Duration.ofSeconds(10))
                .sslContext(tlsFor(URI.create(base)))
                .build();
    }

    /** The client insists on a context. For plain HTTP it gets one that trusts nobody, and so reads no certificates. */
    private static SSLContext tlsFor(URI uri) {
        try {
            if ("https".equalsIgnoreCase(uri.getScheme())) {
                return SSLContext.getDefault();
            }
            SSLContext unused = SSLContext.getInstance("TLS");
            unused.init(new KeyManager[0], new TrustManager[0], null);
            return unused;
        } catch (GeneralSecurityException e) {
            throw new CommandException(ExitCode.FAILED, "TLS cannot be set up: " + e.getMessage());
        }
    }

    /** The JVM's exit would wait 0.3 s for the client's selector thread. */
    @Override
    public void close() {
        http.shutdownNow();
    }

    /** A URL that is refused is not quoted, as it may hold a secret. */
    private static String checked(String url) {
        CommandException refusal =
                CommandException.usage("--server takes a URL such as http://localhost:8080, with no user or query."
                        + " A key goes in " + KEY_VARIABLE + ".");
        try {
            URI uri = new URI(url);
            if (!url.matches("(?i)https?://[^?#@]+") || uri.getHost() == null || uri.getPort() > 0xFFFF) {
                throw refusal;
            }
            return url.replaceFirst("/+$", "");
        } catch (URISyntaxException e) {
            throw refusal;
        }
    }

    static String jobPath(String id) {
        if (!id.matches("[A-Za-z0-9_-]+")) {
            throw CommandException.usage("A job's id has only letters, digits, - and _.");
        }
        return "/v1/jobs/" + id;
    }

    /** With its question mark, or empty. */
    static String query(Map<String, List<String>> parameters) {
        String pairs = parameters.entrySet().stream()
                .flatMap(each -> each.getValue().stream()
                        .map(value -> each.getKey() + "="
                                + URLEncoder.encode(value, UTF_8).replace("+", "%20")))
                .collect(Collectors.joining("&"));
        return pairs.isEmpty() ? "" : "?" + pairs;
    }

    HttpRequest.Builder request(String method, String target) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(base + target)).method(method, HttpRequest.BodyPublishers.noBody());
        return key.isEmpty() ? request : request.header("Authorization", "Bearer " + key);
    }

    /** Whether any call has had an answer. */
    boolean wasReached() {
        return reached;
    }

    /** One try. Any answer but a success is thrown as a {@link ServerException}; the caller closes the body of a success. */
    HttpResponse<InputStream> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return send(request, stallTimer());
    }

    StallTimer stallTimer() {
        return new StallTimer(longestStall);
    }

    private HttpResponse<InputStream> send(HttpRequest.Builder request, StallTimer timer)
            throws IOException, InterruptedException {
        HttpResponse<InputStream> response = timer.await(http.sendAsync(
                request.build(),
                _ -> HttpResponse.BodySubscribers.mapping(
                        HttpResponse.BodySubscribers.ofInputStream(), timer::receiving)));
        reached = true;
        if (response.statusCode() / 100 == 2) {
            return response;
        }
        JsonNode problem = json(response);
        String detail = problem.path("detail").asString("");
        throw new ServerException(response, problem, key.isEmpty() ? detail : detail.replace(key, "..."));
    }

    /** One try at a call whose answer has nothing to be read. */
    HttpResponse<?> call(HttpRequest.Builder request) throws IOException, InterruptedException {
        return call(request, stallTimer());
    }

    /** For a request whose body this timer watches. */
    HttpResponse<?> call(HttpRequest.Builder request, StallTimer timer) throws IOException, InterruptedException {
        HttpResponse<InputStream> response = send(request, timer);
        try (InputStream body = response.body()) {
            body.readNBytes(LONGEST_JSON);
        }
        return response;
    }

    /** The JSON at this target, which must have this member. */
    JsonNode get(String target, String member) throws InterruptedException {
        JsonNode answer = persist(() -> json(send(request("GET", target).timeout(SHORT_CALL))));
        if (!answer.has(member)) {
            throw failure("The answer is not that of a Sortie service.");
        }
        return answer;
    }

    private static JsonNode json(HttpResponse<InputStream> response) throws IOException {
        try (InputStream body = response.body()) {
            return JsonMapper.shared().readTree(body.readNBytes(LONGEST_JSON));
        } catch (JacksonException notJson) {
            return MissingNode.getInstance();
        }
    }

    <T> T persist(Attempt<T> attempt) throws InterruptedException {
        return persist(new RetryPolicy(), attempt);
    }

    /** Tries while the service is busy or the connection breaks. One that has never answered gets no second try. */
    <T> T persist(RetryPolicy patience, Attempt<T> attempt) throws InterruptedException {
        while (true) {
            try {
                return attempt.run();
            } catch (ServerException refusal) {
                if (!refusal.isTemporary() || !patience.waitWhileBusy(refusal.header("Retry-After"))) {
                    throw refusal;
                }
            } catch (IOException e) {
                if (!reached
                        || !(e instanceof StallTimer.Stall ? patience.retryAfterStall() : patience.waitAfterBreak())) {
                    throw failure(e);
                }
            }
        }
    }

    CommandException failure(IOException fault) {
        return failure(
                fault instanceof ConnectException
                        ? "Cannot connect."
                        : "The connection failed: " + Objects.requireNonNullElse(fault.getMessage(), "no cause given"));
    }

    CommandException failure(String detail) {
        return CommandException.in(base, null, ExitCode.FAILED, key.isEmpty() ? detail : detail.replace(key, "..."));
    }
}
