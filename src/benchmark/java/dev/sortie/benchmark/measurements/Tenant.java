package dev.sortie.benchmark.measurements;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.benchmark.processes.LocalCluster;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.concurrent.atomic.AtomicInteger;

/** A caller with an API key, whose requests go to the replicas in turn. Thread-safe. */
final class Tenant implements AutoCloseable {
    private final String key;
    private final LocalCluster cluster;
    private final AtomicInteger turn = new AtomicInteger();
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    Tenant(String key, LocalCluster cluster) {
        this.key = key;
        this.cluster = cluster;
    }

    URI url(String target) {
        return cluster.replicas()
                .get(turn.getAndIncrement() % cluster.size())
                .address()
                .resolve(target);
    }

    HttpResponse<byte[]> send(String method, String target, byte[] body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(url(target))
                .header("Authorization", "Bearer " + key)
                .method(method, BodyPublishers.ofByteArray(body))
                .build();
        return client.send(request, HttpResponse.BodyHandlers.ofByteArray());
    }

    /** The body of the answer, which must be a success. */
    byte[] call(String method, String target, byte... body) throws IOException, InterruptedException {
        HttpResponse<byte[]> response = send(method, target, body);
        if (response.statusCode() >= 300) {
            throw new IOException(response + ": " + new String(response.body(), UTF_8));
        }
        return response.body();
    }

    @Override
    public void close() {
        client.close();
    }
}
