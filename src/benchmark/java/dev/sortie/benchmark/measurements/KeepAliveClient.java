package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.competitors.SortieStoreJob;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;

/**
 * An HTTP client with persistent connections, for requests so small that starting curl would dominate their time.
 * Thread-safe.
 */
final class KeepAliveClient implements AutoCloseable {
    private final HttpClient client;

    KeepAliveClient() {
        this(HttpClient.newBuilder());
    }

    private KeepAliveClient(HttpClient.Builder builder) {
        client = builder.version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build();
    }

    /** For one request at a time. It avoids a hand-off between threads, which would add to the measured latency. */
    static KeepAliveClient direct() {
        return new KeepAliveClient(HttpClient.newBuilder().executor(Runnable::run));
    }

    /** Submits a job with {@code input} to the URL {@code job}, and returns its status once it has succeeded. */
    String runJob(String job, String query) throws IOException, InterruptedException {
        put(job + "?" + query, "");
        String status = get(job + "?wait=1h");
        SortieStoreJob.requireSuccess(status);
        return status;
    }

    String get(String url) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(url)));
    }

    void put(String url, String body) throws IOException, InterruptedException {
        send(HttpRequest.newBuilder(URI.create(url)).PUT(BodyPublishers.ofString(body)));
    }

    void delete(String url) throws IOException, InterruptedException {
        send(HttpRequest.newBuilder(URI.create(url)).DELETE());
    }

    /** Returns the response body, or throws if the status is 300 or above. */
    private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() >= 300) {
            throw new IOException(response + ": " + response.body());
        }
        return response.body();
    }

    @Override
    public void close() {
        client.close();
    }
}
