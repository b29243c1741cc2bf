package dev.sortie.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscribers;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Sends requests to one server with its API key, and retries them. Thread-safe. */
public final class SortieClient implements AutoCloseable {
    static final int BUFFER_BYTES = 256 * 1024;
    static final Duration SHORT_CALL = Duration.ofSeconds(30);

    private static final int MAX_JSON_BYTES = 64 << 20;

    private final String base;
    private final String key;
    private final HttpClient http;
    private final Duration stallTimeout;
    private volatile boolean reached;

    /** One attempt at a call. An {@link IOException} makes it eligible for a retry. */
    interface Attempt<T> {
        T run() throws IOException, InterruptedException;
    }

    /**
     * {@code url} is an http or https URL without a query. {@code key} is the API key, or the empty string. {@code trusted}
     * replaces Java's certificates, unless it is empty.
     */
    public SortieClient(String url, String key, List<Certificate> trusted, Duration stallTimeout) {
        this.base = url.replaceFirst("/+$", "");
        this.key = key;
        this.stallTimeout = stallTimeout;
        System.setProperty("jdk.httpclient.bufsize", String.valueOf(BUFFER_BYTES));
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(Duration.ofSeconds(10))
                .sslContext(ClientTls.contextFor(URI.create(base), trusted))
                .build();
    }

    /** Stops the selector thread, for which the JVM's exit would otherwise wait 0.3 s. */
    @Override
    public void close() {
        http.shutdownNow();
    }

    /** Encodes a query string with its leading {@code ?}. Returns the empty string for no parameters. */
    public static String query(Map<String, List<String>> parameters) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        parameters.forEach(
                (name, values) -> values.forEach(value -> query.add(name + "=" + URLEncoder.encode(value, UTF_8))));
        return query.toString().replace("+", "%20");
    }

    HttpRequest.Builder request(String method, String target) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(base + target)).method(method, HttpRequest.BodyPublishers.noBody());
        return key.isEmpty() ? request : request.header("Authorization", "Bearer " + key);
    }

    /** Whether any request has had a response. */
    public boolean wasReached() {
        return reached;
    }

    StallTimer stallTimer() {
        return new StallTimer(stallTimeout);
    }

    /** Sends a request once, and throws {@link ServerException} unless the status is 2xx. The caller closes the body. */
    HttpResponse<InputStream> send(HttpRequest.Builder request, StallTimer timer)
            throws IOException, InterruptedException {
        BodyHandler<InputStream> timedBody =
                _ -> BodySubscribers.mapping(BodySubscribers.ofInputStream(), timer::receiving);
        HttpResponse<InputStream> response = timer.await(http.sendAsync(request.build(), timedBody));
        reached = true;
        if (response.statusCode() / 100 == 2) {
            return response;
        }
        JsonNode problem = json(response);
        throw new ServerException(
                response, problem, redact(problem.path("detail").asString("")));
    }

    HttpHeaders call(String method, String target, Duration timeout) throws IOException, InterruptedException {
        return call(request(method, target).timeout(timeout), stallTimer());
    }

    /** Sends a request once, discards the response's body, and returns its headers. */
    HttpHeaders call(HttpRequest.Builder request, StallTimer timer) throws IOException, InterruptedException {
        HttpResponse<InputStream> response = send(request, timer);
        try (InputStream body = response.body()) {
            body.readNBytes(MAX_JSON_BYTES);
        }
        return response.headers();
    }

    /** Gets the JSON at {@code target}, with retries. A response without {@code member} is not from Sortie, and fails. */
    public JsonNode get(String target, String member) throws InterruptedException {
        return expect(member, retry(() -> json(send(request("GET", target).timeout(SHORT_CALL), stallTimer()))));
    }

    /** Like {@link #get}, but keeps trying for the stall timeout, which outlasts a restart of the service. */
    JsonNode getPatiently(String target, String member) throws InterruptedException {
        Attempt<JsonNode> attempt = () -> json(send(request("GET", target), new StallTimer(SHORT_CALL)));
        return expect(member, retry(new RetryPolicy(stallTimeout), attempt));
    }

    /** Like {@link #get}, for a PUT without a body, which may take long and is safe to repeat. */
    JsonNode put(String target, String member) throws InterruptedException {
        return expect(member, retry(() -> json(send(request("PUT", target), stallTimer()))));
    }

    private JsonNode expect(String member, JsonNode answer) {
        if (!answer.has(member)) {
            throw failure("The answer is not that of a Sortie service.");
        }
        return answer;
    }

    private static JsonNode json(HttpResponse<InputStream> response) throws IOException {
        try (InputStream body = response.body()) {
            return JsonMapper.shared().readTree(body.readNBytes(MAX_JSON_BYTES));
        } catch (JacksonException notJson) {
            return MissingNode.getInstance();
        }
    }

    <T> T retry(Attempt<T> attempt) throws InterruptedException {
        return retry(new RetryPolicy(), attempt);
    }

    /** Retries while the server is busy or the connection breaks. A server that has never responded is not retried. */
    <T> T retry(RetryPolicy retries, Attempt<T> attempt) throws InterruptedException {
        while (true) {
            try {
                return attempt.run();
            } catch (ServerException e) {
                if (!e.isTemporary() || !retries.waitWhileBusy(e.header("Retry-After"))) {
                    throw e;
                }
            } catch (IOException e) {
                Optional<String> refusal = ClientTls.refusal(e);
                if (refusal.isPresent()) {
                    throw failure(refusal.get(), e);
                }
                boolean stalled = e instanceof StallTimer.Stall;
                if (!reached || !(stalled ? retries.retryAfterStall() : retries.waitAfterBreak())) {
                    String reason = stalled ? "" : " " + Objects.requireNonNullElse(e.getMessage(), "no cause given");
                    throw failure(
                            e instanceof ConnectException ? "Cannot connect." : "The connection failed:" + reason, e);
                }
            }
        }
    }

    /** An error that names the server, and is not retried. */
    public ProblemException failure(String detail) {
        return ErrorCode.UNAVAILABLE.because(base + ": " + redact(detail));
    }

    ProblemException failure(String detail, IOException cause) {
        return failure(cause instanceof StallTimer.Stall ? detail + " " + cause.getMessage() : detail)
                .causedBy(cause);
    }

    /** Removes the API key from a message, since a server or proxy may echo it. */
    private String redact(String message) {
        return key.isEmpty() ? message : message.replace(key, "...");
    }
}
