package dev.sortie.benchmark;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.FutureTask;

/** How long small sorts take, one after another, while the whole input goes through the single call. */
final class LatencyProbe {
    private static final int RECORDS = 100;
    private static final int WARM_UPS = 500;

    /** Without a pause, the small sorts would be a load of their own, and the quiet moments would count most. */
    private static final Duration PAUSE = Duration.ofMillis(5);

    private final HttpClient client;
    private final HttpRequest request;
    private final String expected;

    private LatencyProbe(HttpClient client, URI url, List<String> lines) {
        this.client = client;
        this.request = HttpRequest.newBuilder(url)
                .version(HttpClient.Version.HTTP_1_1)
                .PUT(HttpRequest.BodyPublishers.ofString(String.join("\n", lines) + "\n"))
                .build();
        this.expected = String.join("\n", lines.stream().sorted().toList()) + "\n";
    }

    static String measure(Server server, Path input, Path output) throws Exception {
        URI url = server.address().resolve("/v1/sort");
        var times = new ArrayList<Double>();
        try (var client = HttpClient.newBuilder()
                        .proxy(HttpClient.Builder.NO_PROXY)
                        .build();
                var lines = Files.lines(input)) {
            var probe = new LatencyProbe(client, url, lines.limit(RECORDS).toList());
            for (int count = 0; count < WARM_UPS; count++) {
                probe.milliseconds();
            }
            var large = new FutureTask<>(() -> Commands.curl("-T", input, "-o", output, url));
            Thread.ofPlatform().start(large);
            do {
                times.add(probe.milliseconds());
                Thread.sleep(PAUSE);
            } while (!large.isDone());
            large.get();
        }
        times.sort(null);
        return String.format(
                Locale.ROOT,
                "%d sorts of %d records beside a sort of the input: median %.1f ms, 99th percentile %.1f ms, longest %.1f ms.",
                times.size(),
                RECORDS,
                times.get(times.size() / 2),
                times.get(Math.ceilDiv(times.size() * 99, 100) - 1),
                times.getLast());
    }

    private double milliseconds() throws IOException, InterruptedException {
        long start = System.nanoTime();
        String result =
                client.send(request, HttpResponse.BodyHandlers.ofString()).body();
        long end = System.nanoTime();
        if (!result.equals(expected)) {
            throw new IllegalStateException("A small sort gave " + result);
        }
        return (end - start) / 1e6;
    }
}
