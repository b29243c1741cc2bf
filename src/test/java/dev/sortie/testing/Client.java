package dev.sortie.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Calls a service, and validates every exchange against {@code openapi.yaml}. Headers are name, value, name, value. */
public final class Client {
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private final URI base;
    private final Set<String> exercised = ConcurrentHashMap.newKeySet();

    public Client(URI base) {
        this.base = base;
    }

    public Response get(String target, String... headers) {
        return send("GET", target, BodyPublishers.noBody(), headers);
    }

    public Response delete(String target, String... headers) {
        return send("DELETE", target, BodyPublishers.noBody(), headers);
    }

    public Response patch(String target, String... headers) {
        return send("PATCH", target, BodyPublishers.noBody(), headers);
    }

    public Response post(String target, String body, String... headers) {
        return send("POST", target, BodyPublishers.ofString(body), headers);
    }

    public Response put(String target, String body, String... headers) {
        return send("PUT", target, BodyPublishers.ofString(body), headers);
    }

    /** Throws {@link UncheckedIOException} if the connection breaks. */
    public Response send(String method, String target, BodyPublisher body, String... headers) {
        HttpRequest.Builder builder = HttpRequest.newBuilder(URI.create(base + target))
                .method(method, body)
                .timeout(Duration.ofMinutes(2));
        HttpRequest request = (headers.length == 0 ? builder : builder.headers(headers)).build();
        try {
            HttpResponse<byte[]> response = HTTP.send(request, HttpResponse.BodyHandlers.ofByteArray());
            Response answer = new Response(response.statusCode(), response.headers(), response.body());
            exercised.addAll(Contract.check(request, answer));
            return answer;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** The operations and parameters of successful calls so far, named as by {@link Contract.Operation#features}. */
    public Set<String> exercised() {
        return exercised;
    }
}
